// Checks a signed summary, and then each proof that it names as if it stood alone.
import {BUNDLE_FILE} from './bundle.js';
import {digestOf} from './bytes.js';
import {checkFolder} from './check.js';
import {decodeFile} from './decode.js';
import {Problem} from './problems.js';
import {REPORT_FILE} from './report.js';
import {outcomeOf} from './score.js';
import {limits, settings} from './settings.js';
import {isConsistent, proofsOf} from './summary.js';

/** @import {Findings} from './check.js' */
/** @import {Attempt, Summary} from './summary.js' */

export const SUMMARY_FILE = 'summary.json', INDEX_FILE = 'index.html';

/** @type {(summary: Summary) => Attempt[]} */
const proofsIn = (summary) => summary.specs.flatMap((entry) => entry.attempts).flatMap(proofsOf);

/** @param {Summary} summary */
function namesEachProofOnce(summary) {
  const dirs = proofsIn(summary).map(({dir}) => dir).filter(Boolean);
  return dirs.every((dir) => /^proofs\/[\w-]+$/.test(dir)) && new Set(dirs).size === dirs.length && dirs.length <= limits.suiteProofs;
}

/**
 * Holds what the summary says of a proof against the proof's own report.
 * @param {Attempt} attempt
 * @param {Findings} member
 * @param {Summary} summary
 */
function checkListing(attempt, {report, signed}, {scoring}) {
  const {dir} = attempt;
  if (!report || report.verdict !== attempt.verdict || signed.get(REPORT_FILE) !== attempt.reportSha256) {
    throw new Problem('inconsistent', dir, `the summary does not say what ${dir} does`);
  }
  const {agent, reached} = report.browser;
  if (scoring && (outcomeOf(report) !== attempt.outcome || (agent?.durationMs ?? 0) !== attempt.agentMs || report.strict !== scoring.strict || reached !== 'lent')) {
    throw new Problem('inconsistent', dir, `the score does not count ${dir} as what it is`);
  }
}

/**
 * Checks one proof, and adds what was found to the suite's findings.
 * @param {Findings} suite
 * @param {Attempt} attempt
 * @param {Summary} summary
 */
async function checkMember(suite, attempt, summary) {
  const {dir} = attempt, folder = suite.folder.inside(dir);
  const digest = await folder.read(BUNDLE_FILE).then(digestOf, (error) => error instanceof Problem ? null : Promise.reject(error));
  if (digest !== attempt.bundleSha256) throw new Problem('changed', dir, `${dir} is not the proof that the summary names`);
  const member = await checkFolder(folder);
  for (const {code, file, message} of member.problems) suite.problems.push(new Problem(code, `${dir}/${file}`, `${dir}: ${message}`));
  suite.obstacle ??= member.obstacle;
  suite.stamped ||= member.stamped;
  if (member.problems.length > 0 || member.obstacle) return;
  checkListing(attempt, member, summary);
  for (const signer of member.signers) suite.signers.add(signer);
  for (const [name, signed] of member.signed.set(BUNDLE_FILE, digest)) suite.signed.set(`${dir}/${name}`, signed);
}

/**
 * @param {Findings} suite
 * @param {import('./bytes.js').Bytes} content That of summary.json.
 * @param {import('./bundle.js').Statement} statement
 */
export async function checkSuite(suite, content, statement) {
  /** @type {Summary | null} */
  const summary = decodeFile(content, 'schema.Summary', settings.newest.summary);
  if (!summary || !namesEachProofOnce(summary) || !statement.files.has(INDEX_FILE) || !isConsistent(summary) || statement.result !== (summary.passed ? 'PASSED' : 'FAILED')) {
    throw new Problem('inconsistent', SUMMARY_FILE, `${SUMMARY_FILE} is signed, but disagrees with itself or with the signature`);
  }
  const present = new Set(suite.folder.names().map((name) => /^proofs\/[^/]+(?=\/)/.exec(name)?.[0]));
  for (const attempt of proofsIn(summary)) {
    // The summary itself may say that an attempt left no signed proof.
    if (attempt.verdict === 'error' && !attempt.bundleSha256) continue;
    if (present.has(attempt.dir)) await checkMember(suite, attempt, summary).catch((error) => suite.record(error));
    else suite.record(new Problem('missing', attempt.dir, `${attempt.dir} is missing`));
  }
  return summary;
}
