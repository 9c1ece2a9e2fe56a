import type { JudgingOptions, SigningOptions } from "./playwright.js";

/** Joins the proofs and the outcomes of a run of Playwright Test into one signed suite. */
declare class Reporter {
  constructor(options?: Reporter.Options);
}

declare namespace Reporter {
  /** They also hold for every `prove` of the run. Paths start from the folder of Playwright's configuration. */
  interface Options extends SigningOptions, JudgingOptions {
    /** The suite's folder, `browserproof-artifacts` by default. An earlier suite in it is replaced. */
    out?: string;
    /** Also pack the suite into this file. */
    zip?: string;
  }
}

export = Reporter;
