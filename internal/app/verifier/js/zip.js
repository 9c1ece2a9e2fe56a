// Opens a zip as a folder, within the limits that `verify` has.
import {BlockReader, digestOf, mebibytes} from './bytes.js';
import {Problem, refusedZip} from './problems.js';
import {limits} from './settings.js';
import {checkLocalHeader, readContent} from './zipcontent.js';
import {readDirectory} from './zipdirectory.js';
import {plainFiles} from './zipnames.js';

/** @import {ZipEntry} from './zipdirectory.js' */

/** One folder in a zip. */
export class Folder {
  /**
   * @param {BlockReader} zip
   * @param {Map<string, ZipEntry>} files All the files of the zip.
   * @param {string} prefix The folder's path with a slash at its end, or nothing.
   */
  constructor(zip, files, prefix) {
    this.zip = zip;
    this.files = files;
    this.prefix = prefix;
  }

  /** @param {string} name */
  inside(name) {
    return new Folder(this.zip, this.files, `${this.prefix}${name}/`);
  }

  /** @param {string} name */
  has(name) {
    return this.files.has(this.prefix + name);
  }

  /** Returns the paths of all the files in or under the folder. */
  names() {
    return [...this.files.keys()].filter((name) => name.startsWith(this.prefix)).map((name) => name.slice(this.prefix.length));
  }

  /** @param {string} name */
  async read(name, limit = limits.fileBytes) {
    const entry = this.files.get(this.prefix + name);
    if (!entry) throw new Problem('missing', name, `${name} is missing`);
    if (entry.size > limit) throw new Problem('unreadable', name, `${name} is larger than the limit of ${mebibytes(limit)}`);
    try {
      return await readContent(this.zip, entry);
    } catch (error) {
      // A browser that runs out of memory, or loses the file, has found nothing wrong with the proof.
      if (error instanceof RangeError || error instanceof DOMException) throw error;
      throw new Problem('unreadable', name, `${name} cannot be read: ${/** @type {Error} */ (error).message}`);
    }
  }

  /**
   * Returns the very bytes that were found to have the digest.
   * @param {string} name
   * @param {string | undefined} digest
   */
  async readSigned(name, digest) {
    const content = await this.read(name);
    if (await digestOf(content) !== digest) throw new Problem('changed', name, `${name} was changed after it was signed`);
    return content;
  }
}

/**
 * Refuses a zip that would unpack to too much. Reading an entry stops at its stated size.
 * @param {ZipEntry[]} entries
 * @param {number} zipSize
 */
function checkExpansion(entries, zipSize) {
  if (entries.length > limits.zipEntries) throw refusedZip(`it has more than ${limits.zipEntries} entries`);
  const allowed = Math.min(limits.zipBytes, Math.max(limits.zipSmallBytes, zipSize * limits.zipExpansion));
  if (entries.reduce((sum, entry) => sum + entry.size, 0) > allowed) throw refusedZip(`it would expand to more than ${mebibytes(allowed)}`);
}

/**
 * Returns the deepest folder that holds all the files. Finder and Explorer put the folder itself in the zip.
 * @param {string[]} names
 */
function commonFolder(names) {
  const first = names[0] ?? '';
  let shared = first.length;
  for (const name of names) while (!name.startsWith(first.slice(0, shared))) shared--;
  return first.slice(0, first.slice(0, shared).lastIndexOf('/') + 1);
}

/** @param {Blob} blob */
export async function openZip(blob) {
  if (blob.size > limits.zipBytes) throw refusedZip(`it is larger than ${mebibytes(limits.zipBytes)}`);
  const zip = new BlockReader(blob), entries = await readDirectory(zip);
  checkExpansion(entries, blob.size);
  for (const entry of entries) await checkLocalHeader(zip, entry);
  const files = plainFiles(entries);
  return new Folder(zip, files, commonFolder([...files.keys()]));
}
