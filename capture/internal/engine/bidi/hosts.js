/**
 * What a search keeps between calls.
 * @typedef {{asked: WeakSet<Element>, closed: WeakMap<Element, ShadowRoot>, wasLoading: boolean}} Search
 */

/**
 * Passes closed shadow roots that have been found to a method of the observer, and returns the elements that
 * may have one and have not been returned before. Describing an element is slow, so each is asked about once.
 * @this {Record<string, (root: ShadowRoot) => void> & Record<symbol, Search | undefined>}
 * @param {string} method @param {boolean} again Whether an earlier answer may have been lost. @param {...ShadowRoot} found
 */
function possibleHosts(method, again, ...found) {
  // The standard lets these and custom elements have a shadow root, and no others.
  const mayHost = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
  const key = Symbol.for("closed roots");
  const search = this[key] ?? { asked: new WeakSet(), closed: new WeakMap(), wasLoading: false };
  const forget = () => (search.asked = new WeakSet());
  // An element that is there already gets a root from a script, which preload.js announces, or from the parser.
  if (!this[key]) addEventListener("browserproof closed root", forget, true);
  this[key] = search;
  if (!found.length && (again || search.wasLoading)) forget();
  if (!found.length) search.wasLoading = document.readyState === "loading";
  for (const root of found) {
    search.closed.set(root.host, root);
    this[method](root);
  }
  /** @type {(Document | ShadowRoot)[]} */
  const roots = found.length ? found : [document];
  const hosts = [];
  for (const root of roots) {
    for (const el of root.querySelectorAll("*")) {
      const known = el.shadowRoot ?? search.closed.get(el);
      if (known) roots.push(known);
      else if (!search.asked.has(el) && mayHost.test(el.localName)) hosts.push(el);
      search.asked.add(el);
    }
  }
  return hosts;
}
