// Checks a signature with WebCrypto, for each kind of key that browserproof signs with.
import {hex, sameBytes} from './bytes.js';
import {CannotCheck} from './problems.js';

/** @import {Bytes} from './bytes.js' */

/**
 * The kinds of key, by the object identifier of their curve or algorithm. Sigstore fixes the hash for each.
 * `width` is the length in bytes of each of an ECDSA signature's two numbers.
 * @type {Record<string, {name: string, namedCurve?: string, hash?: string, width?: number} | undefined>}
 */
const keyKinds = {
  '2a8648ce3d030107': {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256', width: 32},
  '2b81040022': {name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384', width: 48},
  '2b81040023': {name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-512', width: 66},
  '2a864886f70d010101': {name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256'},
  '2b6570': {name: 'Ed25519'},
};

const DER_INTEGER = 0x02, DER_IDENTIFIER = 0x06, DER_SEQUENCE = 0x30, DER_VERSION = 0xa0;

/**
 * Splits DER into its outermost elements.
 * @param {Bytes} der
 */
function derElements(der) {
  const elements = [];
  while (der.length > 0) {
    const start = der[1] < 0x80 ? 2 : 2 + der[1] - 0x80;
    const end = start + (der[1] < 0x80 ? der[1] : der.subarray(2, start).reduce((sum, byte) => sum * 256 + byte, 0));
    if (!(end <= der.length)) throw new Error('the DER is cut short');
    elements.push({tag: der[0], whole: der.subarray(0, end), content: der.subarray(start, end)});
    der = der.subarray(end);
  }
  return elements;
}

/** @type {(der: Bytes) => ReturnType<typeof derElements>} */
const derChildren = (der) => derElements(derElements(der)[0].content);

/** @type {(tag: number, content: number[]) => number[]} This is for content of up to 255 bytes. */
const derEncode = (tag, content) => [tag, ...content.length < 0x80 ? [] : [0x81], content.length, ...content];

/**
 * Turns an ECDSA signature from DER into the two padded numbers that WebCrypto takes.
 * It throws unless those numbers encode to the same bytes again.
 * @param {Bytes} der
 * @param {number} width
 */
function paddedSignature(der, width) {
  const [r, s] = derChildren(der), padded = new Uint8Array(2 * width);
  const integers = [r, s].flatMap(({content}, i) => {
    const digits = content.subarray(content.findIndex((byte) => byte !== 0));
    if (digits.length > width) throw new Error('a number is too long');
    padded.set(digits, (i + 1) * width - digits.length);
    return derEncode(DER_INTEGER, digits[0] < 0x80 ? [...digits] : [0, ...digits]);
  });
  if (!sameBytes(Uint8Array.from(derEncode(DER_SEQUENCE, integers)), der)) throw new Error('it is not plain DER');
  return padded;
}

/**
 * Returns the public key in an X.509 certificate. It checks nothing.
 * @param {Bytes} certificate
 */
export function certifiedKey(certificate) {
  const fields = derChildren(derChildren(certificate)[0].whole).filter(({tag}) => tag !== DER_VERSION);
  return fields[5].whole; // It follows the serial number, algorithm, issuer, validity and subject.
}

/**
 * Reports whether a key made a signature. It throws only if the browser lacks the key's algorithm.
 * @param {Bytes} publicKey In PKIX DER form.
 * @param {Bytes} signature
 * @param {Bytes} message
 */
export async function signatureHolds(publicKey, signature, message) {
  let kind;
  try {
    const identifiers = derChildren(derChildren(publicKey)[0].whole).filter(({tag}) => tag === DER_IDENTIFIER);
    kind = keyKinds[hex(identifiers[identifiers.length - 1].content)];
    if (!kind) return false;
    const key = await crypto.subtle.importKey('spki', publicKey, kind, false, ['verify']);
    return await crypto.subtle.verify(kind, key, kind.width ? paddedSignature(signature, kind.width) : signature, message);
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotSupportedError') throw new CannotCheck('browser', `it has no ${kind?.namedCurve ?? kind?.name}`);
    return false;
  }
}
