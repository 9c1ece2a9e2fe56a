// Reads a zip's directory, the list of entries at its end, by the same rules as Go's archive/zip.
import {mebibytes} from './bytes.js';
import {damagedZip, refusedZip} from './problems.js';
import {limits} from './settings.js';

/** @import {BlockReader, Bytes} from './bytes.js' */

/**
 * @typedef {object} ZipEntry
 * @property {Bytes} rawName
 * @property {'file' | 'folder' | 'other'} type
 * @property {number} flags
 * @property {number} method
 * @property {number} crc
 * @property {number} compressedSize
 * @property {number} size
 * @property {number} headerOffset Where its local header is.
 */

/** A size or an offset with this value is given in a Zip64 record. */
export const IN_ZIP64 = 0xffffffff;
const DIRECTORY_HEADER = 0x02014b50, DIRECTORY_END = 0x06054b50, ZIP64_LOCATOR = 0x07064b50, ZIP64_END = 0x06064b50;

/**
 * Reads a little-endian number, and takes a record that ends before it for damage.
 * @param {Bytes} bytes
 * @param {number} offset
 * @param {number} width
 */
export function numberAt(bytes, offset, width) {
  if (offset + width > bytes.length) throw damagedZip();
  let value = 0;
  for (let i = width - 1; i >= 0; i--) value = value * 256 + bytes[offset + i];
  return value;
}

/** @type {(bytes: Bytes, signature: number) => boolean} */
export const hasSignature = (bytes, signature) => bytes.length >= 4 && numberAt(bytes, 0, 4) === signature;

/**
 * Finds the record that says where the directory is. A comment may follow it.
 * @param {BlockReader} zip
 */
async function readEnd(zip) {
  const start = Math.max(0, zip.blob.size - 65 * 1024), tail = await zip.read(start, Infinity);
  let at = tail.length - 22;
  while (at >= 0 && numberAt(tail, at, 4) !== DIRECTORY_END) at--;
  if (at < 0 || at + 22 + numberAt(tail, at + 20, 2) > tail.length) throw damagedZip();
  const end = {at: start + at, count: numberAt(tail, at + 10, 2), size: numberAt(tail, at + 12, 4), offset: numberAt(tail, at + 16, 4)};
  if (end.count !== 0xffff && end.size !== 0xffff && end.size !== IN_ZIP64 && end.offset !== IN_ZIP64) return end;

  const locator = await zip.read(end.at - 20, 20);
  if (!hasSignature(locator, ZIP64_LOCATOR) || numberAt(locator, 4, 4) !== 0 || numberAt(locator, 16, 4) !== 1) return end;
  const recordAt = numberAt(locator, 8, 8), record = await zip.read(recordAt, 56);
  if (!hasSignature(record, ZIP64_END)) throw damagedZip();
  return {at: recordAt, count: numberAt(record, 32, 2), size: numberAt(record, 40, 8), offset: numberAt(record, 48, 8)};
}

/**
 * @param {number} system The system on which the entry was made, which decides what its attributes mean.
 * @param {number} attributes
 * @returns {ZipEntry['type']}
 */
function entryType(system, attributes) {
  const unix = [3, 19], windows = [0, 11, 14], unixType = attributes >>> 28;
  const pipesDevicesLinksAndSockets = [0x1, 0x2, 0x6, 0xa, 0xc];
  if (unix.includes(system) && pipesDevicesLinksAndSockets.includes(unixType)) return 'other';
  return unix.includes(system) && unixType === 0x4 || windows.includes(system) && attributes & 0x10 ? 'folder' : 'file';
}

/**
 * Replaces the numbers that stand in the entry's Zip64 field.
 * @param {ZipEntry} entry
 * @param {Bytes} extra
 */
function readZip64(entry, extra) {
  const wanted = /** @type {const} */ (['size', 'compressedSize', 'headerOffset']).filter((key) => entry[key] === IN_ZIP64);
  while (extra.length >= 4 && extra.length >= 4 + numberAt(extra, 2, 2)) {
    const field = extra.subarray(4, 4 + numberAt(extra, 2, 2));
    if (numberAt(extra, 0, 2) === 1) return wanted.forEach((key, i) => entry[key] = numberAt(field, 8 * i, 8));
    extra = extra.subarray(4 + field.length);
  }
  if (wanted.some((key) => key !== 'size')) throw damagedZip();
}

/**
 * Reads the entry at the start of list, and says how long its record is.
 * @param {Bytes} list
 */
function readEntry(list) {
  const nameEnd = 46 + numberAt(list, 28, 2), extraEnd = nameEnd + numberAt(list, 30, 2);
  /** @type {ZipEntry} */
  const entry = {
    rawName: list.subarray(46, nameEnd), type: entryType(list[5], numberAt(list, 38, 4)),
    flags: numberAt(list, 8, 2), method: numberAt(list, 10, 2), crc: numberAt(list, 16, 4),
    compressedSize: numberAt(list, 20, 4), size: numberAt(list, 24, 4), headerOffset: numberAt(list, 42, 4),
  };
  readZip64(entry, list.subarray(nameEnd, extraEnd));
  return {entry, length: extraEnd + numberAt(list, 32, 2)};
}

/** @param {BlockReader} zip */
export async function readDirectory(zip) {
  const end = await readEnd(zip);
  // Where something stands before the zip, its offsets may or may not count that.
  let base = end.at - end.size - end.offset;
  if (end.size > end.at) throw damagedZip();
  if (base > 0 && hasSignature(await zip.read(end.offset, 4), DIRECTORY_HEADER)) base = 0;

  const longestRecord = 46 + 3 * 0xffff, list = await zip.read(base + end.offset, limits.zipListBytes + longestRecord);
  const entries = [];
  for (let at = 0; hasSignature(list.subarray(at), DIRECTORY_HEADER);) {
    const {entry, length} = readEntry(list.subarray(at));
    at += length;
    if (at > list.length) throw damagedZip();
    if (at > limits.zipListBytes) throw refusedZip(`its list of entries is larger than ${mebibytes(limits.zipListBytes)}`);
    entry.headerOffset += base;
    entries.push(entry);
  }
  // Some tools let the count overflow, so only its low two bytes are compared.
  if (entries.length % 0x10000 !== end.count) throw damagedZip();
  return entries;
}
