/**
 * Takes back what an agent stored at the document's origin, and tells whether there was any.
 * @typedef {object} TakeBack
 * @property {[string, string][] | null} start The entries as the agent got them.
 * @property {string[] | null} set The keys that it set.
 * @property {string[] | null} removed The keys that it removed.
 * @property {boolean} emptied Whether it removed all.
 * @property {boolean} whole Whether every entry goes back, whoever wrote it.
 * @param {"local" | "session"} area @param {TakeBack} order
 * @param {boolean} workers Whether the origin's service workers and caches go too.
 */
async function takeBack(area, { start, set, removed, emptied, whole }, workers) {
  const storage = area === "session" ? sessionStorage : localStorage;
  const contents = () => JSON.stringify(Object.entries(storage).sort());
  const found = contents();
  // A value that the site has rewritten since goes too, since it was made from the agent's.
  for (const key of whole ? Object.keys(storage) : (set ?? [])) storage.removeItem(key);
  for (const [key, value] of start ?? []) {
    if ((whole || emptied || set?.includes(key) || removed?.includes(key)) && storage.getItem(key) === null) storage.setItem(key, value);
  }
  if (workers && isSecureContext) {
    for (const registration of await navigator.serviceWorker.getRegistrations()) await registration.unregister();
    for (const name of await caches.keys()) await caches.delete(name);
  }
  return contents() !== found;
}
