/**
 * Passes closed shadow roots that have been found to a method of the observer, and returns the
 * elements inside them that may have one of their own. Given no root, it searches the document.
 * @this {Record<string, (root: ShadowRoot) => void>}
 * @param {string} method @param {...ShadowRoot} closed
 */
function possibleHosts(method, ...closed) {
  // The standard lets these and custom elements have a shadow root, and no others.
  const mayHost = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
  for (const root of closed) this[method](root);
  /** @type {(Document | ShadowRoot)[]} */
  const roots = closed.length ? closed : [document];
  const hosts = [];
  for (const root of roots) {
    for (const el of root.querySelectorAll("*")) {
      if (el.shadowRoot) roots.push(el.shadowRoot);
      else if (mayHost.test(el.localName)) hosts.push(el);
    }
  }
  return hosts;
}
