"use strict";

// Turns the options of prove and of the reporter into flags of the binary, which checks their values.

const path = require("node:path");

/** @typedef {Record<string, string | boolean | undefined>} Options */

const signing = ["key", "keyless", "identityToken", "signingConfig", "trustedRoot", "timestampUrl", "noSign", "nonce", "commit"];
const judging = ["strict", "config", "env", "baseUrl"];
const paths = ["out", "zip", "config", "key", "identityToken", "signingConfig", "trustedRoot"];

const defaultOut = "browserproof-artifacts";

/** Workers inherit the reporter's options in this variable, so that one key signs the suite and all its proofs. */
const reporterVariable = "BROWSERPROOF_REPORTER";

/** Tells the reporter of a call of prove. Playwright does not print attachments whose names start with "_". */
const callAttachment = "_browserproof";

/**
 * Returns options without those that are undefined, and with absolute paths.
 * @param {object} options
 * @param {string[]} own The names that are allowed beside those for signing and judging.
 * @param {string} folder Where relative paths start.
 * @returns {Options}
 */
function resolveOptions(options, own, folder) {
  const known = [...own, ...judging, ...signing];
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => {
      if (!known.includes(name)) {
        throw new Error(`there is no option "${name}"\nthe options are: ${known.join(", ")}`);
      }
      const isPath = paths.includes(name) && value !== "" && !String(value).startsWith("env://");
      return [name, isPath ? path.resolve(folder, value) : value];
    }),
  );
}

/**
 * @param {Options} options
 * @returns {string[]}
 */
function flagsOf(options) {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `--${name.replace(/[A-Z]/g, (letter) => "-" + letter.toLowerCase())}=${value}`);
}

module.exports = { signing, defaultOut, reporterVariable, callAttachment, resolveOptions, flagsOf };
