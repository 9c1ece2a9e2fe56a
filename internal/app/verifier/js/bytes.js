// Bytes, their encodings and their digests.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @type {(text: string) => Bytes} */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(bytes: Bytes) => string} */
export const textOf = (bytes) => new TextDecoder('utf-8', {ignoreBOM: true}).decode(bytes);

/** @type {(a: Bytes, b: Bytes) => boolean} */
export const sameBytes = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** @type {(bytes: Bytes) => string} */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** @type {(bytes: Bytes) => Promise<string>} */
export const digestOf = async (bytes) => hex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));

/** @type {(bytes: number) => string} */
export const mebibytes = (bytes) => `${Math.floor(bytes / 2 ** 20)} MiB`;

/**
 * Decodes base64, and throws unless the text is the one way to write its bytes.
 * @param {string} text
 * @returns {Bytes}
 */
export function fromBase64(text) {
  const binary = atob(text);
  if (btoa(binary) !== text) throw new Error('it is not plain base64');
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** Reads parts of a file. It keeps the last block, since each read of a Blob is slow however small it is. */
export class BlockReader {
  #start = 0;
  #block = new Uint8Array();

  /** @param {Blob} blob */
  constructor(blob) {
    this.blob = blob;
  }

  /**
   * Returns fewer bytes than were asked for where the file ends.
   * @param {number} offset
   * @param {number} length
   * @returns {Promise<Bytes>}
   */
  async read(offset, length) {
    const end = Math.min(offset + length, this.blob.size), blockSize = 1 << 16;
    if (offset < 0 || offset >= end) return new Uint8Array();
    if (offset < this.#start || end > this.#start + this.#block.length) {
      const start = offset - offset % blockSize;
      this.#block = new Uint8Array(await this.blob.slice(start, Math.max(end, start + blockSize)).arrayBuffer());
      this.#start = start;
    }
    return this.#block.subarray(offset - this.#start, end - this.#start);
  }
}
