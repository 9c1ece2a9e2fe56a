"use strict";

// browserproof/reporter. It writes down what happened; the binary decides what that comes to, and signs it.

const { spawnSync } = require("node:child_process");
const path = require("node:path");
const { binaryPath } = require("../binary.cjs");
const { callAttachment, defaultOut, flagsOf, reporterVariable, resolveOptions } = require("./options.cjs");

/** @import { Config, Suite, TestCase, TestResult } from "./peer.js" */

class Reporter {
  /** @type {Map<TestCase, object[]>} */
  #results = new Map();
  /** @type {Set<string | undefined>} */
  #dependencies = new Set();
  /** @type {string[] | undefined} */
  #planBeforeShards;
  /** @type {Config["shard"]} */
  #shard = null;
  #errors = 0;
  #sealed = { ok: true, text: "" };
  #folder;
  #options;
  #idle;

  /** @param {Record<string, any>} options The user's, to which Playwright adds configDir and names that start with "_". */
  constructor({ configDir = process.cwd(), ...options } = {}) {
    const own = Object.fromEntries(Object.entries(options).filter(([name]) => !name.startsWith("_")));
    this.#folder = configDir;
    this.#options = resolveOptions({ ...own, out: own.out ?? defaultOut }, ["out", "zip"], configDir);
    // Playwright also loads reporters for --list and for merge-reports, which run no test.
    this.#idle = ["list", "merge"].includes(options._mode);
    if (this.#idle) {
      return;
    }
    // Playwright ignores what a reporter's methods throw, but stops for its constructor.
    const { ok, text } = this.#run("begin");
    if (!ok) {
      throw new Error(text);
    }
    process.stderr.write(text);
    process.env[reporterVariable] = JSON.stringify({ ...this.#options, out: undefined, zip: undefined });
  }

  /** Playwright then keeps its usual output if no other reporter is named. */
  printsToStdio() {
    return false;
  }

  /**
   * Only here does Playwright show the tests of all shards, which is how merge can tell that none is missing.
   * @param {{config: Config, suite: Suite}} run
   */
  async preprocess({ suite }) {
    this.#noteDependencies(suite);
    this.#planBeforeShards = suite.allTests().filter((test) => !this.#isDependency(test)).map((test) => test.id);
  }

  /**
   * @param {Config} config
   * @param {Suite} suite
   */
  onBegin(config, suite) {
    this.#shard = config.shard;
    this.#noteDependencies(suite);
    this.#results = new Map(suite.allTests().map((test) => [test, []]));
  }

  /**
   * @param {TestCase} test
   * @param {TestResult} result
   */
  onTestEnd(test, result) {
    this.#results.get(test)?.push({
      status: result.status,
      expectedStatus: test.expectedStatus,
      durationMs: Math.max(0, Math.round(result.duration)),
      errorLine: result.errors.find(({ location }) => location?.file === test.location.file)?.location?.line,
      calls: result.attachments.filter(({ name }) => name === callAttachment).map(({ body }) => JSON.parse(String(body))),
    });
  }

  onError() {
    this.#errors++;
  }

  /** @param {{status: string, startTime: Date}} run */
  async onEnd({ status, startTime }) {
    if (this.#idle) {
      return undefined;
    }
    const tests = [...this.#results].map(([test, results]) => ({ ...this.#describe(test), results }));
    const lastFailed = process.argv.includes("--last-failed");
    const shard = this.#shard && { index: this.#shard.current, total: this.#shard.total };
    const plan = shard || lastFailed ? this.#planBeforeShards : tests.filter((test) => !test.dependency).map((test) => test.id);
    this.#sealed = this.#run("seal", JSON.stringify({ startedAt: startTime, status, errors: this.#errors, plan, shard, lastFailed, tests }));
    return status === "passed" && !this.#sealed.ok ? { status: "failed" } : undefined;
  }

  /** The summary comes last, and on standard error, since another reporter may be writing JSON or XML to standard output. */
  async onExit() {
    process.stderr.write(this.#sealed.text);
  }

  /** @param {Suite} suite */
  #noteDependencies(suite) {
    for (const project of suite.suites.map((child) => child.project())) {
      [...(project?.dependencies ?? []), ...(project?.teardown ? [project.teardown] : [])].forEach((name) => this.#dependencies.add(name));
    }
  }

  /** @param {TestCase} test */
  #isDependency(test) {
    return this.#dependencies.has(test.parent.project()?.name);
  }

  /** @param {TestCase} test */
  #describe(test) {
    const [, project, , ...titles] = test.titlePath();
    return {
      id: test.id,
      file: path.relative(this.#folder, test.location.file).replaceAll(path.sep, "/"),
      line: test.location.line,
      title: titles.filter(Boolean).join(" › "),
      variant: [project, test.repeatEachIndex > 0 && `repeat ${test.repeatEachIndex}`].filter(Boolean).join(", "),
      tags: test.tags.map((tag) => tag.replace(/^@/, "")),
      skip: test.annotations.find(({ type }) => ["skip", "fixme", "fail"].includes(type))?.description,
      dependency: this.#isDependency(test),
    };
  }

  /**
   * @param {string} command
   * @param {string} [input]
   */
  #run(command, input) {
    const child = spawnSync(binaryPath(), ["playwright", command, ...flagsOf(this.#options)], { input, encoding: "utf8", maxBuffer: Infinity, windowsHide: true });
    return { ok: child.status === 0, text: child.status === null ? `browserproof did not run: ${child.error?.message ?? child.signal}\n` : child.stdout + child.stderr };
  }
}

module.exports = Reporter;
