// Holds a suite's summary against itself, as Summary.Consistent does in package schema.
import {structOf} from './decode.js';
import {concludeTask, scoreOf} from './score.js';

/**
 * The fields of summary.json that this page reads.
 * @typedef {{status: string, expectedStatus: string, proofs: Attempt[]}} TestRun
 * @typedef {{test: TestRun | null, dir: string, reportSha256: string, bundleSha256: string, verdict: string, outcome: string, agentMs: number, browserLost: boolean}} Attempt
 * @typedef {{test: {dependency: boolean} | null, skip: string, verdict: string, flaky: boolean, score: {passed: number} | null, attempts: Attempt[]}} Entry
 * @typedef {Record<'passed' | 'failed' | 'errors' | 'flaky' | 'skipped' | 'noProof', number> & {ofTests: boolean}} Totals
 * @typedef {object} Summary
 * @property {number} formatVersion
 * @property {string} verdict
 * @property {boolean} passed
 * @property {string} error
 * @property {{specs: number}} plan
 * @property {{index: number, total: number} | null} shard
 * @property {boolean} lastFailed
 * @property {Totals} totals
 * @property {{attemptsPerTask: number, strict: boolean} | null} scoring
 * @property {{passed: number, attempts: number} | null} score
 * @property {Entry[]} specs
 */

/** @type {(attempt: Attempt) => Attempt[]} */
export const proofsOf = (attempt) => attempt.test ? attempt.test.proofs : [attempt];

/** @type {(summary: Summary) => boolean} */
export const isWhole = (summary) => summary.specs.filter((entry) => !entry.test?.dependency).length === summary.plan.specs;

/** @param {TestRun} run */
function verdictOfRun({status, expectedStatus, proofs}) {
  if (status === 'failed' && expectedStatus === 'failed') return 'skipped';
  if (proofs.some(({verdict}) => verdict === 'failed')) return 'failed';
  if (proofs.some(({verdict}) => verdict !== 'passed') && status !== 'timedOut') return 'error';
  if (status === expectedStatus && ['skipped', 'passed'].includes(status)) return status;
  return ['passed', 'failed', 'timedOut'].includes(status) ? 'failed' : 'error';
}

/**
 * Reports whether an attempt has an outcome exactly if the suite is scored, and is a run exactly if its entry is a test.
 * @param {Attempt} attempt
 * @param {Entry} entry
 * @param {Summary} summary
 */
function attemptFits({outcome, verdict, test, dir}, entry, {scoring}) {
  if (Boolean(outcome) !== Boolean(scoring) || outcome && (outcome === 'passed') !== (verdict === 'passed')) return false;
  if (Boolean(test) !== Boolean(entry.test)) return false;
  return !test || !scoring && !dir && verdict === verdictOfRun(test) && test.proofs.every((proof) => !proof.test);
}

/** @type {(entry: Entry, summary: Summary) => boolean} */
function entryFits(entry, summary) {
  const {scoring} = summary;
  if (scoring && (scoring.attemptsPerTask < 1 || entry.attempts.length > (entry.skip ? 0 : scoring.attemptsPerTask))) return false;
  return entry.attempts.every((attempt) => attemptFits(attempt, entry, summary));
}

/** @type {(entry: Entry, summary: Summary) => void} */
function concludeEntry(entry, {scoring}) {
  const {attempts} = entry;
  entry.verdict = attempts.at(-1)?.verdict ?? (entry.skip ? 'skipped' : 'error');
  entry.flaky = attempts.some((attempt) => attempt.verdict !== 'passed' && !attempt.browserLost);
  entry.score = null;
  if (scoring && !entry.skip) concludeTask(entry, scoring.attemptsPerTask);
  // A retry that was skipped does not hide the failure before it.
  if (entry.test) entry.verdict = attempts.findLast(({verdict}) => verdict !== 'skipped')?.verdict ?? entry.verdict;
  entry.flaky &&= entry.verdict === 'passed';
}

/** @type {(entries: Entry[]) => Totals} */
function totalsOf(entries) {
  /** @type {(holds: (entry: Entry) => unknown) => number} */
  const count = (holds) => entries.filter(holds).length;
  const passed = count(({verdict}) => verdict === 'passed'), failed = count(({verdict}) => verdict === 'failed');
  const skipped = count(({verdict, attempts, test}) => verdict === 'skipped' && (attempts.length === 0 || test));
  return structOf('schema.Totals', {
    passed, failed, skipped, errors: entries.length - passed - failed - skipped,
    flaky: count(({flaky}) => flaky), ofTests: count(({test}) => test) > 0,
    noProof: count(({test, verdict, attempts}) => test && verdict === 'passed' && attempts.slice(-1).flatMap(proofsOf).length === 0),
  });
}

/** @param {Summary} summary */
function verdictOfSuite(summary) {
  const {totals, specs, shard} = summary, complete = shard || summary.lastFailed || isWhole(summary);
  const allSkipped = specs.length > 0 && totals.skipped === specs.length, nothingProved = totals.noProof > 0 && totals.noProof === totals.passed;
  // One shard among several may have nothing to show, since the others may have.
  const showsNothing = (allSkipped || nothingProved) && (!shard || isWhole(summary));
  if (totals.failed > 0) return 'failed';
  return totals.errors > 0 || summary.error || !complete || summary.plan.specs === 0 || showsNothing ? 'error' : 'passed';
}

/**
 * Reports whether a summary's format, verdicts, totals and score follow from its attempts.
 * @param {Summary} summary
 */
export function isConsistent(summary) {
  const oldestFormat = summary.lastFailed || summary.scoring || summary.specs.some((entry) => entry.skip || entry.test) ? 2 : 1;
  if (summary.formatVersion < oldestFormat || !summary.specs.every((entry) => entryFits(entry, summary))) return false;
  const again = structuredClone(summary);
  for (const entry of again.specs) concludeEntry(entry, again);
  again.totals = totalsOf(again.specs);
  again.score = again.scoring && scoreOf(again.specs, again.scoring.attemptsPerTask);
  again.verdict = verdictOfSuite(again);
  again.passed = again.verdict === 'passed';
  return JSON.stringify(again) === JSON.stringify(summary);
}
