#!/usr/bin/env node
// The command `browserproof` of the npm package. It runs the binary, and ends as the binary does.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { binaryPath } = require("../binary.cjs");

/**
 * Exits with the code by which browserproof says that it could not check anything. Code 1 would mean a failed check.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`browserproof: ${message}`);
  process.exit(3);
}

/** @param {string} binary */
function run(binary) {
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    // On Windows the console tells the binary itself, and kill would end it before it has left its evidence.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
}

try {
  run(binaryPath());
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
