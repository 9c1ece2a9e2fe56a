"use strict";

const fs = require("node:fs");
const path = require("node:path");

// `make dist` puts each binary in a folder that is named as Node.js names its platform, such as linux-x64.
const packed = path.join(__dirname, "native");

/**
 * Returns the browserproof binary to run: BROWSERPROOF_BINARY if it is set, or else the one in this package.
 * @returns {string}
 * @throws {Error} If the package has no binary for this platform.
 */
function binaryPath() {
  if (process.env.BROWSERPROOF_BINARY) {
    return process.env.BROWSERPROOF_BINARY;
  }
  const platform = `${process.platform}-${process.arch}`;
  const binary = path.join(packed, platform, process.platform === "win32" ? "browserproof.exe" : "browserproof");
  if (fs.existsSync(binary)) {
    return binary;
  }
  const others = fs.existsSync(packed) ? fs.readdirSync(packed).filter((name) => name !== platform) : [];
  throw new Error(
    `this copy of the browserproof package has no binary for ${platform}` +
      (others.length > 0 ? `, only for ${others.join(", ")}` : "") +
      "\nhint: install a package that was made for this platform, or set BROWSERPROOF_BINARY to the path of a browserproof binary",
  );
}

module.exports = { binaryPath };
