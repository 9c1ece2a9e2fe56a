/**
 * A Playwright selector engine that matches what it is given, and tells the
 * observer of it with an event whose name the page does not know.
 * @param {string} channel
 */
function handOverEngine(channel) {
  return {
    /** @param {Node} root @param {string} token */
    queryAll(root, token) {
      if (!(root instanceof Element)) return [];
      EventTarget.prototype.dispatchEvent.call(root, new CustomEvent(channel, { detail: token, composed: true }));
      return [root];
    },
  };
}
