/**
 * Says what a pointer would hit instead of an element, in the words of Playwright's log, or returns "".
 * @param {Element} el @param {{x: number, y: number}} at A point, from the corner of the element's box.
 */
function obstacleAt(el, at) {
  if (el.closest(":disabled:not(fieldset), [aria-disabled=true]")) return "element is not enabled";
  const box = el.getBoundingClientRect();
  const stack = /** @type {Document} */ (el.getRootNode()).elementsFromPoint(box.x + at.x, box.y + at.y);
  // A hit on text that is slotted into a web component is reported as one on its host.
  const hit = stack.find((found) => found !== /** @type {ShadowRoot} */ (el.getRootNode()).host);
  if (!hit) return "element is outside of the viewport";
  const taker = el.closest("button, a[href], [role=button], [role=link]") ?? el;
  for (let e = /** @type {Element | null} */ (hit); e; e = e.assignedSlot ?? e.parentElement ?? /** @type {ShadowRoot} */ (e.getRootNode()).host) {
    if (e === taker || /** @type {HTMLLabelElement} */ (e).control === el) return "";
  }
  const attributes = ["id", "class"].filter((name) => hit.getAttribute(name)).map((name) => ` ${name}="${hit.getAttribute(name)}"`);
  return `<${hit.localName}${attributes.join("").replace(/\s+/g, " ")}> intercepts pointer events`;
}

/**
 * Where to point in an element, from the corner of its box: at a position inside its border, or in the middle of its first line.
 * @param {Element} el @param {{x: number, y: number} | null} position
 */
function aimAt(el, position) {
  if (position) return [el.clientLeft + position.x, el.clientTop + position.y];
  const box = el.getBoundingClientRect();
  const line = [...el.getClientRects()].find((rect) => rect.width * rect.height > 0) ?? box;
  /** Of what is larger than the window, it takes the part that shows. @type {(from: number, to: number, size: number) => number} */
  const middle = (from, to, size) => (to - from > size && from < size && to > 0 ? Math.max(from, 0) + Math.min(to, size) : from + to) / 2;
  return [middle(line.left, line.right, innerWidth) - box.x, middle(line.top, line.bottom, innerHeight) - box.y];
}
