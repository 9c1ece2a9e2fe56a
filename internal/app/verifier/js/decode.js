// Reads a report or a summary as the program does: a field that is absent or
// null has its zero value, and one of the wrong type spoils the whole.
import {textOf} from './bytes.js';
import {CannotCheck} from './problems.js';
import {settings} from './settings.js';

/** @typedef {{kind: string, of?: Shape, name?: string, length?: number}} Shape */

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === 'object' && !Array.isArray(value);

/** @type {Record<string, (value: any) => boolean>} */
const fitsKind = {
  any: () => true, pointer: () => true, list: Array.isArray, array: Array.isArray, map: isObject, struct: isObject, integer: Number.isInteger,
  number: (value) => typeof value === 'number',
  boolean: (value) => typeof value === 'boolean',
  string: (value) => typeof value === 'string',
  time: (value) => typeof value === 'string' && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(value),
};

/** @type {Record<string, unknown>} */
const zeroOfKind = {integer: 0, number: 0, boolean: false, string: '', time: ''};

/** @type {(value: any, shape: Shape) => any} */
function decodeValue(value, {kind, of = {kind: 'any'}, name = '', length = 0}) {
  value ??= null;
  if (value !== null && !fitsKind[kind](value)) throw new TypeError(`not a ${kind}`);
  switch (kind) {
    case 'pointer': return value === null ? null : decodeValue(value, of);
    case 'list': return Array.from(value ?? [], (item) => decodeValue(item, of));
    case 'array': return Array.from({length}, (_, i) => decodeValue(value?.[i], of));
    case 'map': return Object.fromEntries(Object.entries(value ?? {}).map(([key, item]) => [key, decodeValue(item, of)]));
    case 'struct': return structOf(name, value ?? {});
    default: return value ?? zeroOfKind[kind] ?? null;
  }
}

/**
 * Returns the named struct with all its fields, always in the same order. Keys match in either case, as they do in Go.
 * @param {string} name
 * @param {object} given
 * @returns {any}
 */
export function structOf(name, given) {
  const values = new Map(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value]));
  return Object.fromEntries(Object.entries(settings.structs[name]).map(([key, shape]) => [key, decodeValue(values.get(key.toLowerCase()), shape)]));
}

/**
 * Returns null for content that is not the named struct.
 * @param {import('./bytes.js').Bytes} content
 * @param {string} name
 * @param {number} newestFormat
 * @returns {any}
 */
export function decodeFile(content, name, newestFormat) {
  let given, decoded = null;
  try {
    given = JSON.parse(textOf(content));
    decoded = decodeValue(given, {kind: 'struct', name});
  } catch {
    // A newer format may well not fit, so the version is looked at first.
  }
  const format = (decoded ?? given)?.formatVersion;
  if (Number.isInteger(format) && format > newestFormat) throw new CannotCheck('newer', `format ${format}`);
  return decoded;
}
