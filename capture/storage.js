/**
 * @typedef {{origin: string, local: [string, string][], session: [string, string][], databases: Database[], lost: number}} Stored
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 * @typedef {{name: string, keyPath: any, autoIncrement: boolean, indexes: Index[], records: {key: any, value: any}[]}} Store
 * @typedef {{name: string, keyPath: any, unique: boolean, multiEntry: boolean}} Index
 */

/**
 * Reads, or replaces, all that the document's origin keeps in local storage, session storage and IndexedDB.
 * @param {Stored | null} given What to write, or null to read.
 * @param {boolean} [wipe] Whether to remove first what is there.
 * @returns {Promise<Stored | null>}
 */
async function transferStorage(given, wipe) {
  /** @param {IDBRequest} request @returns {Promise<any>} */
  const answer = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  /** The browser reads the bytes, since Firefox lets our world index none of the page's. @param {any} bytes @returns {Promise<string>} */
  const toBase64 = (bytes) => new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes]));
  });
  /** @param {string} text */
  const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

  /**
   * Turns a value of IndexedDB into JSON, in which every list starts with the name of its type.
   * @param {any} v
   * @param {any[]} within The objects that hold v.
   * @returns {Promise<any>}
   */
  async function encode(v, within = []) {
    if (v === null || typeof v === "string" || typeof v === "boolean" || Number.isFinite(v)) return v;
    if (typeof v !== "object") return [typeof v, String(v)];
    if (within.includes(v)) throw new Error("it holds itself");
    /** @param {any} item */
    const inner = (item) => encode(item, [...within, v]);
    const type = Object.prototype.toString.call(v).slice(8, -1);
    if (ArrayBuffer.isView(v)) return [type, await toBase64(v)];
    switch (type) {
      case "Object": return Object.fromEntries(await Promise.all(Object.entries(v).map(async ([key, item]) => [key, await inner(item)])));
      case "Array": case "Set": case "Map": return [type, ...await Promise.all(Array.from(v, inner))];
      case "Date": return [type, v.getTime()];
      case "RegExp": return [type, v.source, v.flags];
      case "ArrayBuffer": return [type, await toBase64(v)];
      case "Blob": case "File": return [type, await toBase64(v), v.type, v.name, v.lastModified];
      // The browser refuses this for a key that was made not to be exported.
      case "CryptoKey": return [type, await crypto.subtle.exportKey("jwk", v), await inner(v.algorithm), v.usages];
    }
    throw new Error(`a ${type} cannot be copied`);
  }

  /** @param {any} v @returns {Promise<any>} */
  async function decode(v) {
    if (v === null || typeof v !== "object") return v;
    if (!Array.isArray(v)) return Object.fromEntries(await Promise.all(Object.entries(v).map(async ([key, item]) => [key, await decode(item)])));
    const [type, ...parts] = v;
    switch (type) {
      case "undefined": return undefined;
      case "number": return Number(parts[0]);
      case "bigint": return BigInt(parts[0]);
      case "Array": return Promise.all(parts.map(decode));
      case "Set": return new Set(await Promise.all(parts.map(decode)));
      case "Map": return new Map(await Promise.all(parts.map(decode)));
      case "Date": return new Date(parts[0] ?? NaN);
      case "RegExp": return new RegExp(parts[0], parts[1]);
      case "ArrayBuffer": return fromBase64(parts[0]);
      case "Blob": return new Blob([fromBase64(parts[0])], { type: parts[1] });
      case "File": return new File([fromBase64(parts[0])], parts[2], { type: parts[1], lastModified: parts[3] });
      case "CryptoKey": return crypto.subtle.importKey("jwk", parts[0], await decode(parts[1]), true, parts[2]);
    }
    return new (/** @type {any} */ (globalThis)[type])(fromBase64(parts[0]));
  }

  /** How many records could not be copied. */
  let lost = 0;

  /** @param {IDBObjectStore} store @returns {Promise<Store>} */
  async function readStore(store) {
    const indexes = Array.from(store.indexNames, (name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return { name, keyPath, unique, multiEntry };
    });
    const lists = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
    // Firefox hides from our world the entries of the page's maps and some keys of its objects, unless it is asked for them.
    const [keys, values] = lists.map((list) => list.wrappedJSObject ?? list);
    const records = [];
    for (const [i, key] of keys.entries()) {
      try {
        records.push({ key: await encode(key), value: await encode(values[i]) });
      } catch {
        lost++;
      }
    }
    return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
  }

  /** @param {string} name @returns {Promise<Database>} */
  async function readDatabase(name) {
    /** @type {IDBDatabase} */
    const db = await answer(indexedDB.open(name));
    const stores = await Promise.all(Array.from(db.objectStoreNames, (store) => readStore(db.transaction(store).objectStore(store))));
    db.close();
    return { name, version: db.version, stores };
  }

  /** @param {Database} database */
  async function writeDatabase({ name, version, stores }) {
    // A transaction ends as soon as it has to wait, so the values are made ready first.
    const records = await Promise.all(stores.map((store) => Promise.all(store.records.map(decode))));
    await answer(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => stores.forEach(({ name, keyPath, autoIncrement, indexes }, i) => {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const { key, value } of records[i]) store.put(value, keyPath === null ? key : undefined);
    });
    (await answer(opening)).close();
  }

  const names = (await indexedDB.databases()).map((database) => database.name ?? "");
  if (given === null) {
    /** An entry may be named like a method, such as "key", and then is no property. @param {Storage} storage @returns {[string, string][]} */
    const entries = (storage) => Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "").sort().map((key) => [key, storage.getItem(key) ?? ""]);
    const databases = await Promise.all(names.map(readDatabase));
    return { origin: location.origin, local: entries(localStorage), session: entries(sessionStorage), databases, lost };
  }
  if (wipe) {
    localStorage.clear();
    await Promise.all(names.map((name) => answer(indexedDB.deleteDatabase(name))));
  }
  for (const [key, value] of given.local ?? []) localStorage.setItem(key, value);
  for (const [key, value] of given.session ?? []) sessionStorage.setItem(key, value);
  await Promise.all((given.databases ?? []).map(writeDatabase));
  return null;
}
