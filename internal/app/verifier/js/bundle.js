// Reads proof.sigstore.json, and finds out who signed it.
import {fromBase64, hex, sameBytes, textOf, utf8} from './bytes.js';
import {certifiedKey, signatureHolds} from './keys.js';
import {CannotCheck, Problem} from './problems.js';
import {settings} from './settings.js';
import {isInsideFolder} from './zipnames.js';

/** @import {Bytes} from './bytes.js' */

/**
 * @typedef {object} Statement
 * @property {Map<string, string>} files The SHA-256 of each signed file.
 * @property {unknown} result PASSED, WARNED or FAILED.
 */

export const BUNDLE_FILE = 'proof.sigstore.json';
const BUNDLE_TYPE = 'application/vnd.dev.sigstore.bundle.v0.3+json', PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** @type {(cause: string) => Problem} */
const damagedBundle = (cause) => new Problem('signature', BUNDLE_FILE, `${BUNDLE_FILE} cannot be accepted: ${cause}`);

/**
 * Writes JSON as the program does: with sorted keys, no spaces, and Go's escapes.
 * @param {unknown} value
 */
function canonicalJSON(value) {
  const sorted = JSON.stringify(value, (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.keys(item).sort().map((key) => [key, item[key]])) : item);
  return sorted.replace(/[<>&\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * Returns what a key's signature may have beside it: the key's fingerprint and timestamps.
 * @param {any} material
 */
function keyedMaterial({publicKey: {hint}, timestampVerificationData}) {
  /** @type {{signedTimestamp: string}[]} */
  const stamps = timestampVerificationData?.rfc3161Timestamps ?? [];
  const rfc3161Timestamps = stamps.filter((stamp) => fromBase64(stamp.signedTimestamp).length > 0).map(({signedTimestamp}) => ({signedTimestamp}));
  return {publicKey: {hint}, timestampVerificationData: rfc3161Timestamps.length > 0 ? {rfc3161Timestamps} : undefined};
}

/**
 * The bundle cannot sign itself, so an edit to it is found by writing it again from its parts.
 * @param {Bytes} content
 */
function decodeBundle(content) {
  try {
    const {dsseEnvelope: {payload, signatures: [{sig}]}, verificationMaterial: material} = JSON.parse(textOf(content));
    const again = canonicalJSON({
      dsseEnvelope: {payload, payloadType: PAYLOAD_TYPE, signatures: [{sig}]},
      mediaType: BUNDLE_TYPE,
      verificationMaterial: material.certificate ? material : keyedMaterial(material),
    });
    if (!sameBytes(utf8(again), content)) throw new Error('it differs');
    return {
      payload: fromBase64(payload), signature: fromBase64(sig), stamped: Boolean(material.timestampVerificationData),
      certified: material.certificate ? certifiedKey(fromBase64(material.certificate.rawBytes)) : null,
      fingerprint: material.certificate ? '' : `sha256:${hex(fromBase64(material.publicKey.hint))}`,
    };
  } catch {
    throw damagedBundle('it is not as browserproof writes it');
  }
}

/**
 * @param {Bytes} payload
 * @returns {Statement}
 */
function readStatement(payload) {
  let whole;
  try {
    whole = JSON.parse(textOf(payload));
  } catch {
    throw damagedBundle('what it signs is not JSON');
  }
  if (whole?._type !== 'https://in-toto.io/Statement/v1' || whole.predicateType !== 'https://in-toto.io/attestation/test-result/v0.1' || !Array.isArray(whole.subject)) {
    throw damagedBundle('it is not an in-toto test result');
  }
  const files = new Map();
  for (const subject of whole.subject) {
    const name = subject?.name, digest = subject?.digest?.sha256;
    if (typeof name !== 'string' || !isInsideFolder(name)) throw damagedBundle(`it names "${name}", which is not inside the folder`);
    if (typeof digest !== 'string' || !digest) throw damagedBundle(`it gives no SHA-256 for "${name}"`);
    if (files.has(name)) throw damagedBundle(`it names "${name}" twice`);
    files.set(name, digest);
  }
  return {files, result: whole.predicate?.result};
}

/**
 * Returns what DSSE signs: the payload after its type and its length.
 * @param {Bytes} payload
 */
function signedMessage(payload) {
  const head = utf8(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), message = new Uint8Array(head.length + payload.length);
  message.set(head);
  message.set(payload, head.length);
  return message;
}

/**
 * Returns the fingerprint of the trusted key that signed, or why that cannot be told.
 * @param {ReturnType<typeof decodeBundle>} bundle
 * @returns {Promise<string | CannotCheck>}
 */
async function signerOf({payload, signature, certified, fingerprint}) {
  const message = signedMessage(payload), named = settings.keys.find((key) => key.fingerprint === fingerprint);
  const key = certified ?? (named && fromBase64(named.der));
  if (key) {
    if (!await signatureHolds(key, signature, message)) throw damagedBundle('the signature does not match what it signs');
    return certified ? new CannotCheck('keyless') : fingerprint;
  }
  for (const {der} of settings.keys) {
    if (await signatureHolds(fromBase64(der), signature, message).catch(() => false)) throw damagedBundle('it names another key than the one that signed it');
  }
  return new CannotCheck('unknown-key', fingerprint);
}

/**
 * Returns the statement even if the signer is not trusted, since a file that differs from it was changed whoever signed.
 * @param {Bytes} content
 */
export async function checkBundle(content) {
  const bundle = decodeBundle(content), signer = await signerOf(bundle);
  return {statement: readStatement(bundle.payload), signer, stamped: bundle.stamped && !bundle.certified};
}
