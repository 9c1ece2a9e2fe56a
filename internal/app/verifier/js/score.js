// Works out an agent's score again, as schema/score.go and package passrate do. Those say why.
import {structOf} from './decode.js';

/** @import {Entry} from './summary.js' */

/**
 * Says what came of the attempt that a report is of.
 * @param {import('./report.js').Report} report
 */
export function outcomeOf({verdict, error, assertions, warnings, browser: {agent}}) {
  const held = assertions.every((result) => result.passed);
  const wasDone = warnings.some(({code}) => code === 'true-before-steps'), warned = warnings.some(({code}) => code !== 'teardown-failed');
  if (verdict === 'passed') return 'passed';
  if (!agent || error === 'interrupted' || !error && held && (wasDone || !warned)) return 'unchecked';
  if (agent.timedOut) return 'timedOut';
  if (agent.exitCode !== 0) return 'crashed';
  if (verdict === 'error') return 'unchecked';
  return held ? 'warned' : 'wrong';
}

/**
 * Concludes an entry whose attempts all count.
 * @param {Entry} entry
 * @param {number} planned
 */
export function concludeTask(entry, planned) {
  const verdicts = entry.attempts.map(({verdict}) => verdict), passed = verdicts.filter((verdict) => verdict === 'passed').length;
  const times = entry.attempts.map(({agentMs}) => agentMs).filter((ms) => ms > 0).sort((a, b) => a - b);
  const medianAgentMs = times.length > 0 ? Math.floor((times[(times.length - 1) >> 1] + times[times.length >> 1]) / 2) : 0;
  entry.score = structOf('schema.TaskScore', {attempts: planned, passed, medianAgentMs});
  entry.verdict = verdicts.includes('failed') ? 'failed' : passed === planned ? 'passed' : 'error';
  entry.flaky = false;
}

/** @type {(numbers: number[]) => number} */
const sumOf = (numbers) => numbers.reduce((sum, n) => sum + n, 0);

/**
 * Returns the pass rate and its 95% Wilson interval.
 * @param {number[]} passes How many attempts at each task passed.
 * @param {number} each The number of attempts at each task.
 */
function estimate(passes, each) {
  const z = 1.959964, tasks = passes.length, rate = sumOf(passes) / (tasks * each);
  const sum = each + sumOf(passes), squares = each * each + sumOf(passes.map((n) => n * n));
  const n = tasks * Math.min(sum * ((tasks + 2) * each - sum) / ((tasks + 2) * squares - sum * sum), each);
  const centre = n * rate + z * z / 2, spread = z * Math.sqrt(n * rate * (1 - rate) + z * z / 4);
  /** @type {(x: number) => number} */
  const round = (x) => Math.max(0, Math.round(x * 10_000) / 10_000);
  return {passRate: round(rate), interval: [round((centre - spread) / (n + z * z)), round((centre + spread) / (n + z * z))]};
}

/**
 * Sums up concluded entries. It returns null if there is no task among them.
 * @param {Entry[]} entries
 * @param {number} planned
 */
export function scoreOf(entries, planned) {
  const tasks = entries.filter((entry) => entry.score), passes = tasks.map((entry) => entry.score?.passed ?? 0);
  if (tasks.length === 0) return null;
  const made = tasks.flatMap((entry) => entry.attempts), attempts = tasks.length * planned, passed = sumOf(passes);
  const [wrong, warned, crashed, timedOut] = ['wrong', 'warned', 'crashed', 'timedOut'].map((kind) => made.filter(({outcome}) => outcome === kind).length);
  return structOf('schema.Score', {
    ...estimate(passes, planned), tasks: tasks.length, attempts, passed, wrong, warned, crashed, timedOut,
    passedEveryAttempt: tasks.filter(({verdict}) => verdict === 'passed').length,
    agentErrors: crashed + timedOut, unchecked: attempts - passed - wrong - warned - crashed - timedOut,
  });
}
