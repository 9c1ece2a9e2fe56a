"use strict";

// Runs the binary on one page. Every rule is in the binary; this file only carries messages.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs/promises");
const path = require("node:path");
const { binaryPath } = require("../binary.cjs");
const { flagsOf } = require("./options.cjs");
const { openTunnel } = require("./tunnel.cjs");

/** @import { Page } from "./peer.js" */
/** @import { Options } from "./options.cjs" */
/** @import { Proof } from "../playwright.js" */

/**
 * @typedef {object} Judgement
 * @property {"passed" | "failed" | "error"} verdict
 * @property {string} text Why it did not pass, or the warnings of a pass.
 * @property {Proof} [proof]
 */

/** @type {Record<number, Judgement["verdict"]>} */
const verdictOfExit = { 0: "passed", 1: "failed", 3: "error" };

/**
 * @param {Page} page
 * @param {{spec?: object, file?: string, reported: boolean, retry: number}} request
 * @param {Options} options
 * @returns {Promise<Judgement>}
 */
async function judge(page, request, options) {
  const started = Date.now();
  const checked = JSON.parse(JSON.stringify(request, refuseLossyValues));
  const tunnel = await openTunnel(page);
  try {
    const child = spawn(binaryPath(), ["playwright", "prove", ...flagsOf(options)], {
      env: { BROWSERPROOF_NODE: process.execPath, ...process.env },
      windowsHide: true,
    });
    let text = "";
    child.stderr.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    child.stdin.on("error", () => {}); // it stops reading when it is done, and its exit code says how that went
    child.stdin.write(JSON.stringify({ ...checked, targetId: tunnel.targetId }) + "\0");
    tunnel.join(child.stdout, child.stdin);
    const [code, signal] = await once(child, "close");
    const proof = code in verdictOfExit ? await readProof(String(options.out), started) : undefined;
    if (proof && proof.report.verdict === verdictOfExit[code]) {
      return { verdict: proof.report.verdict, text: text.trimEnd(), proof };
    }
    return { verdict: "error", text: text.trimEnd() || `browserproof ended with ${signal ?? `exit code ${code}`}, and left no evidence` };
  } finally {
    await tunnel.close();
  }
}

/**
 * Refuses what JSON would drop or empty, since the spec would then claim less than its author wrote.
 * @param {string} key
 * @param {unknown} value
 */
function refuseLossyValues(key, value) {
  if (value instanceof RegExp) {
    throw new Error(`"${key}" is a RegExp, and a spec holds only JSON\nwrite its source as a string under "matches"`);
  }
  if (value instanceof Promise) {
    throw new Error(`"${key}" is a Promise, and a spec holds only JSON\nawait it`);
  }
  if (value === undefined) {
    throw new Error(`"${key}" is undefined, and leaving it out might check less than you meant\ngive it a value, or take the key out`);
  }
  const isPlain = Array.isArray(value) || Object(value) !== value || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isPlain || typeof value === "symbol") {
    throw new Error(`"${key}" is a ${Object(value).constructor.name}, and a spec holds only JSON\nname an element with "selector", "role", "label" or "testId"`);
  }
  return value;
}

/**
 * Returns the proof in dir, unless there is none or it is that of an earlier call.
 * @param {string} dir
 * @param {number} started
 * @returns {Promise<Proof | undefined>}
 */
async function readProof(dir, started) {
  const report = await fs.readFile(path.join(dir, "report.json"), "utf8").then(JSON.parse).catch(() => undefined);
  return Date.parse(report?.finishedAt) >= started ? { report, dir } : undefined;
}

module.exports = { judge };
