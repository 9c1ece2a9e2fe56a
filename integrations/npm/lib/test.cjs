"use strict";

// What prove does only inside Playwright Test: a step, attachments, and word to the reporter.

const { randomUUID } = require("node:crypto");
const { createRequire } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { callAttachment } = require("./options.cjs");

/** @import { Location, Test, TestInfo } from "./peer.js" */
/** @import { Proof } from "../playwright.js" */

/**
 * Returns the test that is running, or undefined in a plain script and in a global setup.
 * @returns {{test: Test, info: TestInfo} | undefined}
 */
function currentTest() {
  try {
    // A worker's main module is Playwright's, so this is the copy that runs the tests, whichever others are installed.
    const { test } = process.env.TEST_WORKER_INDEX && createRequire(process.argv[1])("playwright/test");
    return { test, info: test.info() };
  } catch {
    return undefined;
  }
}

/**
 * Returns the options that follow from Playwright's configuration. The folder is not
 * the test's own, which Playwright may remove before the reporter has copied the proof.
 * @param {TestInfo} info
 */
function optionsOfTest(info) {
  return {
    out: path.join(info.project.outputDir, "browserproof", randomUUID()),
    baseUrl: info.project.use.baseURL,
    updateBaselines: ["all", "changed"].includes(info.config.updateSnapshots),
  };
}

/**
 * Returns the places in a stack, the innermost first.
 * @param {string} stack
 * @returns {Location[]}
 */
function locationsIn(stack) {
  return [...stack.matchAll(/^\s+at (?:async )?(?:[^(\n]* \()?(.+):(\d+):(\d+)\)?$/gm)].map(([, file, line, column]) => ({
    file: file.startsWith("file:") ? fileURLToPath(file) : file,
    line: Number(line),
    column: Number(column),
  }));
}

/**
 * Tells the reporter of a proof before it is made, so that one that never ends is not overlooked.
 * @param {TestInfo} info
 * @param {string} dir
 * @param {Location[]} callers
 */
function announce(info, dir, callers) {
  const line = callers.find(({ file }) => file === info.file)?.line;
  return info.attach(callAttachment, { body: JSON.stringify({ dir, line }), contentType: "application/json" });
}

/**
 * @param {TestInfo} info
 * @param {Proof} proof
 */
async function attach(info, { dir, report }) {
  await info.attach("browserproof report", { path: path.join(dir, "report.html"), contentType: "text/html" });
  if (report.screenshotPath) {
    await info.attach("browserproof picture", { path: path.join(dir, report.screenshotPath), contentType: "image/png" });
  }
}

module.exports = { currentTest, optionsOfTest, locationsIn, announce, attach };
