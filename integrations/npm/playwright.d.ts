import type { Spec } from "./spec.js";

export type * from "./spec.js";

/** A Playwright page in Chromium. Only its shape is named here, so that any copy of Playwright fits. */
export interface Page {
  context(): { newCDPSession(page: any): Promise<unknown> };
  isClosed(): boolean;
}

/** Who signs, and what the evidence is bound to. Each is the flag of that name of `browserproof run`. */
export interface SigningOptions {
  /** The private key: a file, or `env://NAME`. By default it is the user's own key. */
  key?: string;
  /** Sign as an identity, which goes into Sigstore's public logs. */
  keyless?: boolean;
  /** For `keyless`, the token: a file, or `env://NAME`. */
  identityToken?: string;
  /** For `keyless`, the file that names the services of another Sigstore. */
  signingConfig?: string;
  /** The Sigstore trusted-root file that vouches for identities and timestamps. */
  trustedRoot?: string;
  /** The RFC 3161 authority that stamps a key's signature. */
  timestampUrl?: string;
  /** Leave the evidence unsigned, so that it will not verify. */
  noSign?: boolean;
  /** A text with which `verify --nonce` tells this evidence from older evidence. */
  nonce?: string;
  /** The commit to record, in place of the one that CI or the checkout names. */
  commit?: string;
}

/** How a spec is read and judged. */
export interface JudgingOptions {
  /** Fail on a warning. */
  strict?: boolean;
  /** The project file. By default, `browserproof.yaml` is looked for from the working folder upward. */
  config?: string;
  /** The project's environment to use. */
  env?: string;
  /** What a spec's `url` starts from. In a test it is the Playwright project's `baseURL` by default. */
  baseUrl?: string;
}

/** Under the reporter, the signing options are the reporter's alone. */
export interface ProveOptions extends SigningOptions, JudgingOptions {
  /** The evidence folder: in a test, a new one under Playwright's `outputDir`, and otherwise `browserproof-artifacts`. */
  out?: string;
  /** Write the baselines that are missing or differ. A proof that writes one does not pass. */
  updateBaselines?: boolean;
}

/** The content of `report.json`. `browserproof schema report` describes all its fields. */
export interface Report {
  verdict: "passed" | "failed" | "error";
  passed: boolean;
  finalUrl: string;
  /** The full-page picture's name within the evidence folder, or "" if there is none. */
  screenshotPath: string;
  /** Each says that a pass may prove less than it seems to. */
  warnings: { code: string; message: string }[];
  [field: string]: unknown;
}

export interface Proof {
  report: Report;
  /** The absolute path of the evidence folder. */
  dir: string;
}

/** Its message says what was expected and what was seen, or why nothing could be checked. */
export class ProofError extends Error {
  /** "failed" if the claim did not hold, and "error" if it could not be checked. */
  verdict: "failed" | "error";
  /** It is missing if the spec or the options were refused. */
  proof?: Proof;
}

/**
 * Judges the page as it stands and as a person would see it, and leaves signed evidence.
 * It waits up to the spec's `timeoutMs` for all the assertions to hold together.
 * @param spec A spec, or the path of a file that holds one.
 * @throws {ProofError} Unless the proof passes.
 */
export function prove(page: Page, spec: Spec | string, options?: ProveOptions): Promise<Proof>;
