// Refuses the entries that would unpack to something other than what was checked.
import {sameBytes, textOf, utf8} from './bytes.js';
import {refusedZip} from './problems.js';
import {limits, settings} from './settings.js';

/** @import {ZipEntry} from './zipdirectory.js' */

/** @type {(name: string) => boolean} */
export const isInsideFolder = (name) => name.split('/').every((part) => !['', '.', '..'].includes(part));

/** @type {(name: string) => boolean} Finder and Explorer add these files to folders. */
const isSystemFile = (name) => /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$/.test(name);

/** @type {(name: string) => string} */
const folderOf = (name) => name.slice(0, Math.max(0, name.lastIndexOf('/')));

/** @type {(name: string) => Error} */
const ambiguous = (name) => refusedZip(`"${name}" stands for two things, so what is unpacked may not be what was checked`);

/**
 * Reads a name as Windows writes it too: with backslashes, and in the format's old code page.
 * @param {ZipEntry} entry
 */
function entryName({rawName}) {
  let name = textOf(rawName);
  if (!sameBytes(utf8(name), rawName)) name = Array.from(rawName, (byte) => settings.codePage437[byte]).join('');
  name = name.replaceAll('\\', '/').replace(/^\.\//, '');
  return {name: name.replace(/\/$/, ''), isFolder: name === '' || name.endsWith('/')};
}

/**
 * Folds one letter to one letter, as file systems do, so that ß does not become ss.
 * @param {string} letter
 */
function foldCase(letter) {
  const upper = letter.toUpperCase();
  return [...([...upper].length === 1 ? upper : letter).toLowerCase()][0];
}

/**
 * Is the same for any two names that are one file on macOS or Windows.
 * @param {string} name
 */
function unpackedName(name) {
  return name.normalize('NFC').replace(/[^\0-\x7f]/gu, foldCase).toLowerCase().split('/').map((part) => {
    let end = part.replace(/::\$data$/, '').length;
    while (part[end - 1] === '.' || part[end - 1] === ' ') end--;
    return part.slice(0, end);
  }).join('/');
}

/**
 * Refuses too many folders, and a name that is both a file and a folder.
 * @param {Iterable<string>} names
 * @param {Set<string>} taken The unpacked names of the files.
 */
function checkFolders(names, taken) {
  const folders = new Set();
  for (const name of names) {
    for (let folder = folderOf(name); folder && !folders.has(folder); folder = folderOf(folder)) {
      if (folders.add(folder).size > limits.zipEntries) throw refusedZip(`it has more than ${limits.zipEntries} folders`);
      if (taken.has(unpackedName(folder))) throw ambiguous(folder);
    }
  }
}

/**
 * Returns the zip's regular files by name.
 * @param {ZipEntry[]} entries
 */
export function plainFiles(entries) {
  /** @type {Map<string, ZipEntry>} */
  const files = new Map(), taken = new Set();
  for (const entry of entries) {
    const {name, isFolder} = entryName(entry);
    if (utf8(name).length > limits.zipNameBytes) throw refusedZip(`it has a name longer than ${limits.zipNameBytes} bytes`);
    if (isFolder && name === '') continue;
    if (!isInsideFolder(name) || /^[A-Za-z]:|\0/.test(name)) throw refusedZip(`"${name}" is not a path inside the folder`);
    if (entry.type === 'other') throw refusedZip(`"${name}" is a link or a device, and not a plain file`);
    if (entry.flags & 1) throw refusedZip('it is encrypted; unpack it, and zip the folder again with no password');
    if (isFolder || entry.type === 'folder' && entry.size === 0 || isSystemFile(name)) continue;
    const unpacked = unpackedName(name);
    if (entry.type === 'folder' || taken.has(unpacked)) throw ambiguous(name);
    taken.add(unpacked);
    files.set(name, entry);
  }
  checkFolders(files.keys(), taken);
  return files;
}
