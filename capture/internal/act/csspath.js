/**
 * Returns CSS for an element by its place, from the nearest ancestor that has an id.
 * Playwright's > also steps into an open shadow root.
 * @param {Element} target
 */
function cssPath(target) {
  const steps = [];
  for (let el = /** @type {Element | undefined} */ (target); el; el = el.parentElement ?? /** @type {ShadowRoot} */ (el.parentNode)?.host) {
    const { id, localName } = el;
    if (typeof id === "string" && id && el.ownerDocument.querySelectorAll("#" + CSS.escape(id)).length === 1) return ["#" + CSS.escape(id), ...steps].join(" > ");
    const alike = [...(el.parentNode?.children ?? [])].filter((sibling) => sibling.localName === localName);
    steps.unshift(CSS.escape(localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(el) + 1})` : ""));
  }
  return steps.join(" > ");
}
