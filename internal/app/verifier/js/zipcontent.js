// Reads what a zip holds for one entry: its local header, and its content.
import {sameBytes, textOf} from './bytes.js';
import {damagedZip, refusedZip} from './problems.js';
import {IN_ZIP64, hasSignature, numberAt} from './zipdirectory.js';

/** @import {BlockReader, Bytes} from './bytes.js' */
/** @import {ZipEntry} from './zipdirectory.js' */

const LOCAL_HEADER = 0x04034b50, DESCRIPTOR = 0x08074b50, STORED = 0, DEFLATED = 8;
/** With this flag, an entry's checksum and sizes follow its content. */
const HAS_DESCRIPTOR = 8;

/**
 * Refuses an entry whose local header differs from the directory, since some tools unpack by the one and some by the other.
 * @param {BlockReader} zip
 * @param {ZipEntry} entry
 */
export async function checkLocalHeader(zip, entry) {
  const header = await zip.read(entry.headerOffset, 30 + entry.rawName.length);
  if (header.length < 30 + entry.rawName.length || !hasSignature(header, LOCAL_HEADER)) throw damagedZip();
  const flags = numberAt(header, 6, 2);
  /** @type {(offset: number, size: number) => boolean} */
  const sizeFits = (offset, size) => [size, IN_ZIP64].includes(numberAt(header, offset, 4));
  const same = numberAt(header, 26, 2) === entry.rawName.length && sameBytes(header.subarray(30), entry.rawName) &&
    numberAt(header, 8, 2) === entry.method && (flags & 1) === (entry.flags & 1) &&
    (flags & HAS_DESCRIPTOR || numberAt(header, 14, 4) === entry.crc && sizeFits(18, entry.compressedSize) && sizeFits(22, entry.size));
  if (!same) throw refusedZip(`it describes "${textOf(entry.rawName)}" in two ways, so what is unpacked may not be what was checked`);
}

const crcTable = Int32Array.from({length: 256}, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ crc >>> 1 : crc >>> 1;
  return crc;
});

/** @param {Bytes} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = crcTable[(crc ^ bytes[i]) & 0xff] ^ crc >>> 8;
  return ~crc >>> 0;
}

/**
 * Expands an entry, and stops as soon as it passes its stated size. The browser
 * expands each chunk whole, so the chunks are small.
 * @param {BlockReader} zip
 * @param {number} offset
 * @param {ZipEntry} entry
 */
async function inflate(zip, offset, {compressedSize, size}) {
  const end = offset + compressedSize, content = new Uint8Array(size);
  const compressed = new ReadableStream({
    async pull(stream) {
      const chunk = await zip.read(offset, Math.min(1 << 15, end - offset));
      offset += chunk.length;
      if (chunk.length > 0) stream.enqueue(chunk);
      else stream.close();
    },
  });
  const reader = compressed.pipeThrough(new DecompressionStream('deflate-raw')).getReader();
  let filled = 0;
  for (let next; !(next = await reader.read()).done; filled += next.value.length) {
    if (filled + next.value.length > size) {
      await reader.cancel();
      throw new Error('it is larger than the zip says');
    }
    content.set(next.value, filled);
  }
  return content.subarray(0, filled);
}

/**
 * @param {BlockReader} zip
 * @param {ZipEntry} entry
 * @returns {Promise<Bytes>}
 */
export async function readContent(zip, entry) {
  if (entry.method !== STORED && entry.method !== DEFLATED) throw new Error('it is compressed in another way than Deflate');
  if (entry.method === STORED && entry.compressedSize !== entry.size) throw new Error('the zip gives it two sizes');
  const header = await zip.read(entry.headerOffset, 30);
  const offset = entry.headerOffset + 30 + numberAt(header, 26, 2) + numberAt(header, 28, 2);
  const content = await (entry.method === STORED ? zip.read(offset, entry.size) : inflate(zip, offset, entry));
  if (content.length !== entry.size) throw new Error('it is cut short');
  // A checksum of 0 stands for none, unless a descriptor repeats it.
  const checksums = entry.crc === 0 ? [] : [entry.crc];
  if (entry.flags & HAS_DESCRIPTOR) {
    const descriptor = await zip.read(offset + entry.compressedSize, 8);
    checksums.push(entry.crc, numberAt(descriptor, hasSignature(descriptor, DESCRIPTOR) ? 4 : 0, 4));
  }
  const crc = crc32(content);
  if (checksums.some((checksum) => checksum !== crc)) throw new Error('its checksum in the zip does not match');
  return content;
}
