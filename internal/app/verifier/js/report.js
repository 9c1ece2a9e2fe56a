// Holds a signed report.json against the rest of the statement.
import {decodeFile} from './decode.js';
import {CannotCheck, Problem} from './problems.js';
import {settings} from './settings.js';

/**
 * The fields of report.json that this page reads.
 * @typedef {{matches: {place: {picture: string} | null}[], branches: Observation[]}} Observation
 * @typedef {{passed: boolean, observation: Observation}} Result
 * @typedef {{exitCode: number | null, timedOut: boolean, durationMs: number, outputPath: string, outputSha256: string}} Agent
 * @typedef {object} Report
 * @property {number} formatVersion
 * @property {number} rulesVersion
 * @property {string} verdict
 * @property {boolean} passed
 * @property {boolean} strict
 * @property {string} error
 * @property {string} screenshotPath
 * @property {string} screenshotSha256
 * @property {{path: string, sha256: string}[]} pictures
 * @property {Result[]} assertions
 * @property {{picture: string, assertions: Result[]}[]} steps
 * @property {{code: string}[]} warnings
 * @property {{reached: string, agent: Agent | null}} browser
 */

export const REPORT_FILE = 'report.json', HTML_FILE = 'report.html';

/**
 * Returns the pictures in which the results place their matches.
 * @param {Result[]} results
 */
function picturesOf(results) {
  return results.flatMap(({observation}) => observation.branches.length > 0 ? observation.branches : [observation])
    .flatMap((part) => part.matches).flatMap(({place}) => place ? [[place.picture]] : []);
}

/**
 * Returns the name of each file that a report refers to, and its digest where the report gives one.
 * @param {Report} report
 * @returns {string[][]}
 */
function requiredFiles(report) {
  const {agent} = report.browser;
  return [
    [REPORT_FILE], [HTML_FILE],
    ...report.screenshotPath ? [[report.screenshotPath, report.screenshotSha256]] : [],
    ...agent?.outputPath ? [[agent.outputPath, agent.outputSha256]] : [],
    ...report.pictures.map(({path, sha256}) => [path, sha256]),
    ...report.steps.flatMap((step) => [...step.picture ? [[step.picture]] : [], ...picturesOf(step.assertions)]),
    ...picturesOf(report.assertions),
  ];
}

/**
 * @param {Report} report
 * @param {Map<string, string>} signed
 */
function checkComplete(report, signed) {
  /** @type {Map<string, Problem>} */
  const problems = new Map();
  for (const [name, digest] of requiredFiles(report)) {
    if (!signed.has(name)) problems.set(name, new Problem('incomplete', name, `${name} belongs to the proof, but is not among the signed files`));
    else if (digest && digest !== signed.get(name)) problems.set(name, new Problem('inconsistent', name, `${name} is not the file that the report describes`));
  }
  return [...problems.values()];
}

/**
 * Returns a report's verdict as the signed statement spells it.
 * @param {Report} report
 */
function resultOf(report) {
  if (!report.passed || report.verdict !== 'passed') return 'FAILED';
  return report.warnings.length > 0 ? 'WARNED' : 'PASSED';
}

/**
 * Returns the report, and adds what is wrong with it to problems.
 * @param {import('./bytes.js').Bytes | undefined} content
 * @param {import('./bundle.js').Statement} statement
 * @param {Problem[]} problems
 */
export function checkReport(content, statement, problems) {
  /** @type {(message: string) => Problem} */
  const inconsistent = (message) => new Problem('inconsistent', REPORT_FILE, message);
  if (!content) throw new Problem('incomplete', REPORT_FILE, `${REPORT_FILE} is not among the signed files`);
  /** @type {Report | null} */
  const report = decodeFile(content, 'schema.Report', settings.newest.report);
  if (!report || report.formatVersion < 1) throw inconsistent(`${REPORT_FILE} is signed, but is not the report of a proof`);
  for (const problem of checkComplete(report, statement.files)) problems.push(problem);
  if (report.passed !== (report.verdict === 'passed')) problems.push(inconsistent(`the report has the verdict "${report.verdict}", but passed is ${report.passed}`));
  if (statement.result !== resultOf(report)) problems.push(inconsistent(`the signature says "${statement.result}", but the report says "${resultOf(report)}"`));
  if (problems.length === 0 && report.rulesVersion > settings.newest.rules) throw new CannotCheck('newer', `rules of version ${report.rulesVersion}`);
  return report;
}
