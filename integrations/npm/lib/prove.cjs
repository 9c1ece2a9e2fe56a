"use strict";

// browserproof/playwright. Its contract is in ../playwright.d.ts.

const { judge } = require("./judge.cjs");
const { defaultOut, reporterVariable, resolveOptions, signing } = require("./options.cjs");
const { announce, attach, currentTest, locationsIn, optionsOfTest } = require("./test.cjs");

/** @import { Page, TestInfo } from "./peer.js" */
/** @import { Judgement } from "./judge.cjs" */
/** @import { Options } from "./options.cjs" */
/** @import { Proof, ProveOptions, Spec } from "../playwright.js" */

class ProofError extends Error {
  /**
   * @param {Judgement} judgement
   * @param {string} frames The stack of the call, which is where Playwright then shows the error.
   */
  constructor({ verdict, text, proof }, frames) {
    super(text);
    this.name = "ProofError";
    this.stack = `${this.name}: ${text}\n${frames}`;
    this.verdict = verdict;
    // Node.js prints the enumerable properties of an uncaught error, and a report would bury the message.
    Object.defineProperty(this, "proof", { value: proof });
  }
}

/**
 * @param {Page} page
 * @param {Spec | string} spec
 * @param {ProveOptions} [options]
 * @returns {Promise<Proof>}
 */
async function prove(page, spec, options = {}) {
  const caller = { stack: "" };
  Error.captureStackTrace(caller, prove);
  const frames = caller.stack.slice(caller.stack.indexOf("\n") + 1);
  const running = currentTest();
  const attempt = async () => {
    const judgement = await judgeCall(page, spec, options, running?.info, frames).catch(
      (/** @type {Error} */ error) => /** @type {Judgement} */ ({ verdict: "error", text: error.message }),
    );
    if (judgement.proof && running) {
      await attach(running.info, judgement.proof);
    }
    if (judgement.verdict !== "passed" || !judgement.proof) {
      throw new ProofError(judgement, frames);
    }
    if (judgement.text) {
      console.warn(judgement.text);
    }
    return judgement.proof;
  };
  const name = typeof spec === "string" ? spec : spec?.name;
  return running ? running.test.step(name ? `Prove ${name}` : "Prove", attempt, { location: locationsIn(frames)[0] }) : attempt();
}

/**
 * @param {Page} page
 * @param {Spec | string} spec
 * @param {ProveOptions} given
 * @param {TestInfo | undefined} info
 * @param {string} frames
 */
async function judgeCall(page, spec, given, info, frames) {
  /** @type {Options | undefined} */
  const shared = info && (JSON.parse(process.env[reporterVariable] || "null") ?? undefined);
  /** @type {Options} */
  const defaults = { out: defaultOut, ...(info && optionsOfTest(info)), ...shared };
  if (info && shared) {
    await announce(info, String(defaults.out), locationsIn(frames));
  }
  const own = resolveOptions(given, ["out", "updateBaselines"], ".");
  const taken = shared && ["out", ...signing].find((name) => name in own);
  if (taken) {
    throw new Error(`the option "${taken}" is the reporter's, since all the proofs of a suite share it\nmove it to the reporter in Playwright's configuration`);
  }
  if (typeof page?.context !== "function" || (typeof spec !== "string" && Object(spec) !== spec) || Array.isArray(spec)) {
    throw new Error('prove takes a Playwright page, and a spec or the path of one\nfor example: prove(page, { assertions: [{ type: "text", value: "Saved" }] })');
  }
  const request = { reported: Boolean(shared), retry: info?.retry ?? 0, ...(typeof spec === "string" ? { file: spec } : { spec: named(spec, info) }) };
  return inTurn(page, () => judge(page, request, resolveOptions({ ...defaults, ...own }, ["out", "updateBaselines"], ".")));
}

/**
 * Gives a spec that has no name the title of its test. A title is no template, so its "${" is escaped.
 * @param {Spec} spec
 * @param {TestInfo} [info]
 */
function named(spec, info) {
  const name = spec.name ?? info?.titlePath.slice(1).join(" › ").replaceAll("${", () => "$${");
  return Object.fromEntries(Object.entries({ ...spec, name }).filter(([, value]) => value !== undefined));
}

/** @type {WeakMap<Page, Promise<unknown>>} */
const latestProof = new WeakMap();

/**
 * Makes the proofs of one page take turns, since each scrolls it and marks it.
 * @param {Page} page
 * @param {() => Promise<Judgement>} work
 */
function inTurn(page, work) {
  const done = (latestProof.get(page) ?? Promise.resolve()).then(work, work);
  latestProof.set(page, done);
  return done;
}

module.exports = { prove, ProofError };
