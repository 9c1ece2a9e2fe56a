// Checks evidence in the order in which `verify` does: the zip, the signature, each file, and then what the files say.
import {BUNDLE_FILE, checkBundle} from './bundle.js';
import {textOf} from './bytes.js';
import {CannotCheck, Problem} from './problems.js';
import {REPORT_FILE, checkReport} from './report.js';
import {limits} from './settings.js';
import {SUMMARY_FILE, checkSuite} from './suite.js';
import {openZip} from './zip.js';

/** @import {Folder} from './zip.js' */

/** What was found out about a proof or a suite. It is authentic if there is neither a problem nor an obstacle. */
export class Findings {
  /** @type {Problem[]} */
  problems = [];
  /** @type {CannotCheck | null} */
  obstacle = null;
  /** @type {Map<string, string>} The SHA-256 of each signed file. */
  signed = new Map();
  /** @type {Set<string>} The fingerprints of the trusted keys that signed. */
  signers = new Set();
  /** Whether a key's signature has a timestamp, which this page does not check. */
  stamped = false;
  /** @type {import('./report.js').Report | null} */
  report = null;
  /** @type {import('./summary.js').Summary | null} */
  summary = null;

  /** @param {Folder} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /**
   * Notes what a check threw. Any other error is thrown again, so that a check that broke never counts as done.
   * @param {unknown} error
   */
  record(error) {
    if (error instanceof Problem) this.problems.push(error);
    else if (error instanceof CannotCheck) this.obstacle ??= error;
    else throw error;
  }

  /** Returns the files that the signature does not cover. */
  unsigned() {
    return this.folder.names().filter((name) => !this.signed.has(name) && name !== BUNDLE_FILE).sort();
  }
}

/** @param {Findings} found */
async function checkSigned(found) {
  const {folder} = found;
  if (!folder.has(BUNDLE_FILE)) throw new CannotCheck('unsigned');
  const {statement, signer, stamped} = await checkBundle(await folder.read(BUNDLE_FILE, limits.bundleBytes));
  if (typeof signer === 'string') found.signers.add(signer);
  else found.record(signer);
  found.signed = new Map(statement.files);
  found.stamped = stamped;

  const main = statement.files.has(SUMMARY_FILE) ? SUMMARY_FILE : REPORT_FILE;
  let mainContent;
  for (const name of [...statement.files.keys()].sort()) {
    const content = await folder.readSigned(name, statement.files.get(name)).catch((error) => void found.record(error));
    if (name === main) mainContent = content;
  }
  if (found.problems.length > 0) return;
  if (mainContent && main === SUMMARY_FILE) found.summary = await checkSuite(found, mainContent, statement);
  else found.report = checkReport(mainContent, statement, found.problems);
}

/** @type {(folder: Folder) => Promise<Findings>} */
export async function checkFolder(folder) {
  const found = new Findings(folder);
  await checkSigned(found).catch((error) => found.record(error));
  return found;
}

/**
 * Throws a Problem for a zip that is refused, and CannotCheck where there is nothing to check or no means to.
 * @param {File} file
 */
export async function checkZip(file) {
  if (!crypto.subtle) throw new CannotCheck('browser', 'it has WebCrypto only for a page from a file or from HTTPS');
  new DecompressionStream('deflate-raw'); // An old browser throws here, where that cannot be taken for damage.
  const folder = await openZip(file).catch(async (error) => {
    const meantAsZip = /\.zip$/i.test(file.name) || textOf(new Uint8Array(await file.slice(0, 2).arrayBuffer())) === 'PK';
    throw meantAsZip ? error : new CannotCheck('not-zip');
  });
  return checkFolder(folder);
}
