// Whether a person's click would reach an element. This asks the browser's own hit test,
// and not the pixels, since what takes a click away is often clear.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{points: Point[], obstacle: string}} Reach */

/** The element that a piece was made for, which may be a control that the piece only draws. @type {WeakMap<Piece, Element>} */
const drawnControls = new WeakMap();

const PRESSABLE = "a[href], button, input, select, textarea, summary, [role=button], [role=link]";

/** The button or link that el is, or is the icon or the words of; or else el. @param {Element} el */
function pressedWith(el) {
  return lineage(el).find((e) => e.matches(PRESSABLE)) ?? el;
}

/** Where a person would click on an element: in the middle, and failing that on some other part. @param {Element} el @returns {Point[]} */
function aimsAt(el) {
  const view = new DOMRect(0, 0, innerWidth, innerHeight);
  /** @type {(rects: DOMRect[], shares: number[]) => Point[]} */
  const within = (rects, shares) =>
    rects
      .map((rect) => intersection(rect, view))
      .filter((r) => r.width >= 1 && r.height >= 1)
      .flatMap((r) => shares.flatMap((down) => shares.map((across) => /** @type {Point} */ ([r.x + r.width * across, r.y + r.height * down]))));
  const own = [...el.getClientRects()].slice(0, 4);
  const inner = [...elementsUnder(el).drop(1).take(8)].map((child) => child.getBoundingClientRect());
  return [...within(own, [0.5]), ...within(own, [0.5, 0.15, 0.85]), ...within(inner, [0.5])];
}

/** @param {Element} shown @param {Element} control The same element, unless shown is its drawing. @returns {Reach} */
function clickPoints(shown, control = shown) {
  const takers = [shown, pressedWith(control)];
  const labels = [...(/** @type {HTMLInputElement} */ (controlOf(control)).labels ?? [])];
  /** A link inside a label keeps its clicks. @param {Element} hit */
  const passesOn = (hit) => labels.some((label) => holds(label, hit) && !(pressedWith(hit).matches(PRESSABLE) && holds(label, pressedWith(hit))));
  return reachablePoints(shown, aimsAt(shown), (hit) => takers.some((taker) => holds(taker, hit)) || passesOn(hit));
}

/**
 * Keeps the points at which a click is taken. A person clicks beside a cover that shows, but
 * not beside a clear one, so the points after that do not count.
 * @param {Element} el @param {Point[]} aims @param {(hit: Element) => boolean} takes @returns {Reach}
 */
function reachablePoints(el, aims, takes) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  /** @type {Reach} */
  const reach = { points: [], obstacle: "" };
  for (const [x, y] of aims) {
    const stack = root.elementsFromPoint(x, y).filter((hit) => !(shadowOf(hit) && holds(hit, el) && hit !== el && hasTextAt(hit, x, y)));
    if (!stack.length) continue;
    const hit = innermost(stack[0], x, y);
    if (takes(hit)) {
      reach.points.push([x, y]);
    } else if (stack.some(takes)) {
      reach.obstacle ||= `${describe(hit)} lies over it and takes the click`;
      if (!paints(hit)) break;
    }
  }
  reach.obstacle ||= whyPassedOver(el);
  return reach;
}

/** A hit on text that is slotted into a web component is reported as one on its host. @param {Element} host @param {number} x @param {number} y */
function hasTextAt(host, x, y) {
  const rects = [...host.childNodes].flatMap((node) => (node instanceof Text ? [...rangeOf(node).getClientRects()] : []));
  return rects.some((r) => x >= r.left && x <= r.right && y >= r.top && y <= r.bottom);
}

/** Why a hit test does not find an element at all. @param {Element} el */
function whyPassedOver(el) {
  const inert = lineage(el).find((e) => e.hasAttribute("inert"));
  if (inert) return `${describe(inert)} is inert`;
  const modal = selectAll([document], ":modal").findLast((dialog) => !holds(dialog, el));
  if (modal) return `it is behind the modal ${describe(modal)}`;
  /** @type {Element | undefined} */
  let ignoring;
  for (const e of lineage(el)) {
    if (getComputedStyle(e).pointerEvents !== "none") break;
    ignoring = e;
  }
  return ignoring ? `${describe(ignoring)} has pointer-events: none` : "the pointer cannot get to it";
}
