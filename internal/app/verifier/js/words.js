// Puts what was found into words. Only authentic evidence gets a headline that starts with "Authentic".
import {isWhole} from './summary.js';

/** @import {CannotCheck, Obstacle, Problem} from './problems.js' */

/**
 * @typedef {object} Status
 * @property {'passed' | 'not-passed' | 'not-authentic' | 'cannot-check' | 'checking'} kind
 * @property {string} headline
 * @property {string[]} sentences
 * @property {string} [command] The last sentence leads up to it.
 */

/** @type {(n: number, noun: string) => string} */
export const counted = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** @type {(text: string) => string} Names come from the zip, and must not hide or reorder the words around them. */
export const visibleText = (text) => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** @type {(name: string) => string} A name that a shell would read as more than a name stays out of the command. */
const verifyCommand = (name) => `browserproof verify ${/^\w[\w.-]*$/.test(name) ? name : 'PROOF.zip'}`;

/**
 * @param {string} name That of the zip.
 * @param {CannotCheck} cause
 * @returns {Status}
 */
export function cannotCheckStatus(name, {obstacle, message}) {
  const withKey = `${verifyCommand(name)} --trust KEY.pub`, unchanged = 'The files match the list in the signature, but anyone could have made that list.';
  /** @type {Record<Obstacle, [string, string[], string]>} */
  const words = {
    'unknown-key': ['the key is unknown', [
      `It names the signer ${message}, which this page does not trust. ${unchanged}`,
      'Get the public key from the signer, not along with the proof, and run:'], withKey],
    'keyless': ['the proof is keyless', [
      `It is signed by an identity, which only Sigstore’s certificates and logs can confirm. ${unchanged}`,
      'Name the signer that you expect, and run:'], `${verifyCommand(name)} --identity IDENTITY --issuer ISSUER --fetch-trusted-root`],
    'unsigned': ['there is no signature', [
      'The zip has no proof.sigstore.json at its top, so nothing shows who made it or that it is unchanged. It was never signed, the signature was removed, or it is not the zip of one proof or suite.',
      'Ask for a signed proof, which this page can check, and so can:'], withKey],
    'newer': ['the proof is newer than this page', [`It has ${message}. Ask for a newer page, or run a newer browserproof:`], withKey],
    'not-zip': ['this is not one zip', ['Choose a single zip. To make one from a proof’s folder, use any zip tool, or run:'], 'browserproof pack FOLDER -o proof.zip'],
    'browser': ['this browser could not do it', [`The cause: ${message.replace(/\.$/, '')}.`, 'Try a newer browser, or run:'], withKey],
  };
  const [reason, sentences, command] = words[obstacle];
  return {kind: 'cannot-check', headline: `Cannot check: ${reason}.`, sentences, command};
}

/** @type {(name: string, problems: Problem[]) => Status} */
export function notAuthenticStatus(name, problems) {
  const more = problems.length > 1 ? `, and ${counted(problems.length - 1, 'more problem')}` : '';
  return {kind: 'not-authentic', headline: 'Not authentic.', sentences: [`In ${name}, ${problems[0].message.replace(/\.$/, '')}${more}.`, 'Do not rely on it. Its report is not shown.']};
}

/**
 * Says what the signer recorded for one proof.
 * @param {import('./report.js').Report} report
 */
function recordedForProof({passed, verdict, warnings}) {
  if (!passed) return {passed, result: verdict === 'error' ? 'the run could not check the page' : 'the run failed', cautions: []};
  return {passed, result: `a pass${warnings.length > 0 ? ` with ${counted(warnings.length, 'warning')}` : ''}`, cautions: []};
}

/**
 * Says what the signer recorded for a suite, and what a pass of it leaves out.
 * @param {import('./summary.js').Summary} summary
 */
function recordedForSuite(summary) {
  const {totals, shard, score} = summary, passed = summary.passed && totals.passed > totals.noProof;
  const tally = score ? `${score.passed} of ${counted(score.attempts, 'attempt')} passed` : `${totals.passed} of ${counted(summary.specs.length, totals.ofTests ? 'test' : 'spec')} passed`;
  const cautions = [
    shard && !isWhole(summary) && `This is only shard ${shard.index} of ${shard.total}.`,
    summary.lastFailed && 'Only what had failed before was run.',
    totals.skipped && `Skipped: ${totals.skipped}.`,
    totals.flaky && `Passed only on a retry: ${totals.flaky}.`,
    totals.noProof && `Passed with no proof: ${totals.noProof}.`,
    summary.error && `The suite ended with an error: ${summary.error.split('\n')[0]}.`,
  ].filter((caution) => typeof caution === 'string' && caution !== '').map(String);
  return {passed, result: passed ? `a pass: ${tally}` : tally, cautions};
}

/**
 * @param {string} name
 * @param {import('./check.js').Findings} found
 * @returns {Status}
 */
export function authenticStatus(name, found) {
  const recorded = found.summary ? recordedForSuite(found.summary) : found.report && recordedForProof(found.report);
  if (!recorded) throw new Error('the check ended with no report');
  const {passed, result, cautions} = recorded, unsigned = found.unsigned().length;
  if (unsigned > 0) cautions.push(`Not signed, and no part of the proof: ${counted(unsigned, 'other file')} in the zip.`);
  if (found.stamped) cautions.push('Its timestamp was not checked.');
  return {
    kind: passed ? 'passed' : 'not-passed',
    headline: passed ? `Authentic, and recorded as ${result}.` : `Authentic, but not a pass: ${result}.`,
    sentences: [
      `A trusted key signed ${name}, and all ${found.signed.size} signed files are unchanged. That is all that authentic means: the report says what was checked, and what came of it.`,
      ...cautions.length > 0 ? [cautions.join(' ')] : [],
    ],
  };
}
