// The composed tree: what is drawn, through shadow roots and slots.

/** For the few differences between the browsers that no test of a feature shows. */
const IN_FIREFOX = "mozInnerScreenX" in window;

/** Closed shadow roots by host. Only the engine can find them. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {ShadowRoot} root */
function addClosedRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} el @returns {ShadowRoot | null} */
function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el) ?? null;
}

/**
 * Reads a property through its prototype. A form's controls shadow the form's
 * own properties by name (<input name=childNodes>) in every world.
 * @template T @param {new () => T} type @param {keyof T} name @param {T} object @returns {any}
 */
function native(type, name, object) {
  return Reflect.get(type.prototype, name, object);
}

/** @param {Element} el @returns {ArrayLike<Node> & Iterable<Node>} */
function childrenOf(el) {
  const shadow = shadowOf(el);
  if (shadow) return shadow.childNodes;
  if (el instanceof HTMLSlotElement && el.assignedNodes().length) return el.assignedNodes();
  return el instanceof HTMLFormElement ? native(Node, "childNodes", el) : el.childNodes;
}

/** The elements directly in a parent, in its own tree. A booking form has a field named "children". @param {ParentNode} parent @returns {Element[]} */
function childElementsOf(parent) {
  return [...(parent instanceof HTMLFormElement ? native(Element, "children", parent) : parent.children)];
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = node instanceof HTMLFormElement ? native(Node, "parentNode", node) : node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((s) => s.assignedNodes().includes(node))
    : /** @type {Element} */ (node).assignedSlot;
  return slot ?? parent;
}

/** The element itself, if node is one, and then its ancestors. @param {Node} node @returns {Generator<Element>} */
function* lineage(node) {
  for (let el = node instanceof Element ? node : parentOf(node); el; el = parentOf(el)) yield el;
}

/** The nearest element at or above el that is not laid out inline. @param {Element} el */
function blockOf(el) {
  return lineage(el).find((e) => !/^(inline|contents)$/.test(getComputedStyle(e).display)) ?? el;
}

/** @param {Element} ancestor @param {Node} node */
function holds(ancestor, node) {
  for (const el of lineage(node)) if (el === ancestor) return true;
  return false;
}

/** Every element at or under root, in drawing order. @param {Element | null} root @returns {Generator<Element>} */
function* elementsUnder(root) {
  // Children are taken one by one, since many callers want only the first few of thousands.
  const stack = [{ nodes: /** @type {ArrayLike<Node>} */ (root ? [root] : []), next: 0 }];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const node = level.nodes[level.next++];
    if (!node) stack.pop();
    if (!(node instanceof Element)) continue;
    yield node;
    stack.push({ nodes: childrenOf(node), next: 0 });
  }
}

/** The matches of a selector in some tree scopes. @param {(Document | ShadowRoot)[]} roots @param {string} selector @returns {Element[]} */
function selectAll(roots, selector) {
  return roots.flatMap((root) => [...(root instanceof Document ? native(Document, "querySelectorAll", root).call(root, selector) : root.querySelectorAll(selector))]);
}

/** Whether the document has so many elements that work on each of them takes most of a look's time. */
function isVast() {
  return native(Document, "getElementsByTagName", document).call(document, "*").length > 10000;
}

/** An element as a person would find it in the source: <div class="spinner">. @param {Element} el */
function describe(el) {
  const names = ["id", "class", "name", "role"].filter((name) => el.getAttribute(name)).slice(0, 2);
  const attributes = names.map((name) => ` ${name}="${el.getAttribute(name)}"`);
  return `<${native(Element, "localName", el)}${attributes.join("")}>`;
}

/** @param {Element} el */
function inTopLayer(el) {
  return (el instanceof HTMLDialogElement || el.hasAttribute("popover")) && el.matches(":modal, :popover-open");
}

/** @param {Element} el */
function ownsFrame(el) {
  return (
    el instanceof HTMLIFrameElement ||
    el instanceof HTMLFrameElement ||
    el instanceof HTMLEmbedElement ||
    (el instanceof HTMLObjectElement && el.contentWindow !== null)
  );
}

/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/** @param {DOMRectReadOnly} r @returns {Rect} */
function rectOf(r) {
  return [r.x, r.y, r.width, r.height];
}

/** @param {DOMRectReadOnly} a @param {DOMRectReadOnly} b */
function intersection(a, b) {
  const [x, y] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(x, y, Math.max(0, Math.min(a.right, b.right) - x), Math.max(0, Math.min(a.bottom, b.bottom) - y));
}

/** The share of the smaller of two rectangles, or of the larger, that the other covers. @param {DOMRectReadOnly} a @param {DOMRectReadOnly} b */
function overlap(a, b, ofLarger = false) {
  const { width, height } = intersection(a, b);
  return (width * height) / (ofLarger ? Math.max : Math.min)(a.width * a.height, b.width * b.height) || 0;
}

/** The document's root element. A script can leave a document with none, as document.open() does, and then an empty one stands in. @returns {HTMLElement} */
function rootElement() {
  return native(Document, "documentElement", document) ?? native(Document, "createElement", document).call(document, "html");
}

/** @param {Node} node @param {number} [start] @param {number} [end] */
function rangeOf(node, start, end) {
  const range = new Range();
  range.selectNodeContents(node);
  if (start !== undefined) range.setStart(node, start);
  if (end !== undefined) range.setEnd(node, end);
  return range;
}

/** @param {Rect} rect */
function inViewport([x, y, width, height]) {
  return x < innerWidth && y < innerHeight && x + width > 0 && y + height > 0;
}

/** @param {Element} el */
function isFarFromWindow(el) {
  const { top, bottom, height } = el.getBoundingClientRect();
  return height > 0 && (top > innerHeight + 100 || bottom < -100);
}

/** A frame that may not run scripts fires no timer, but its animations still end. @param {number} ms @returns {Promise<unknown>} */
function sleep(ms) {
  const clock = new Animation(new KeyframeEffect(null, null, ms), document.timeline);
  clock.play();
  return Promise.race([clock.finished, new Promise((resolve) => setTimeout(resolve, ms))]).finally(() => clock.finish());
}

/** Waits until the next frame is drawn. A hidden tab or frame draws none. @returns {Promise<unknown>} */
function nextFrame() {
  return Promise.race([sleep(250), new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))]);
}
