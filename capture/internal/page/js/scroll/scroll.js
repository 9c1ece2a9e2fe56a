// Scrolling as a person could, and back again.

/** Where each scrolled element was. @type {Map<Element, [number, number]>} */
const scrolledFrom = new Map();
/** Where the layout viewport was, on a page that we have panned. @type {[number, number] | null} */
let layoutFrom = null;
let scrollTimer = 0;

/** The heights at which Go first tries something. Only later tries also move it sideways when it is in view. */
const FIRST_TRIES = [0.06, 0.3];

function rootScroller() {
  return document.scrollingElement ?? rootElement();
}

/** How far the page is scrolled, which places a picture of the window in the full page. */
function pageScroll() {
  const panel = picturedPanel();
  return panel ? [0, panel.scrollTop] : shownCorner();
}

/** The panel that is being scrolled for the full page. It stays the same until that is done. @type {Element | null} */
let tiledPanel = null;

/** The panel that the full page unrolls, if any. A comparison with a baseline keeps to what the window scrolls over. */
function picturedPanel() {
  return tiledPanel ?? (undoStillness.length || window !== top || canPan() ? null : mainPanel());
}

/** In quirks mode the root element cannot scroll the window. @param {Element} el @param {number} left @param {number} top */
function jumpTo(el, left, top) {
  if (el === rootScroller() && canPan()) panTo(left, top);
  else (el === document.documentElement ? window : el).scrollTo({ left, top, behavior: "instant" });
}

/** @param {Element} el @returns {[number, number]} */
function scrollOf(el) {
  return el === document.documentElement || el === rootScroller() ? shownCorner() : [el.scrollLeft, el.scrollTop];
}

/** The element whose overflow the window takes on. */
function rootOverflowSource() {
  const root = rootElement();
  return getComputedStyle(root).overflow === "visible" && document.body ? document.body : root;
}

/** On which axes a person can scroll the window. @returns {[boolean, boolean]} */
function rootAxes() {
  const style = getComputedStyle(rootOverflowSource());
  return [!/hidden|clip/.test(style.overflowX), !/hidden|clip/.test(style.overflowY)];
}

/**
 * The nearest place to which a person can move the screen. On an axis that does not scroll, they can still pan over the layout viewport.
 * @param {number} left @param {number} top @returns {[number, number]}
 */
function withinReach(left, top) {
  const [sideways, down] = rootAxes();
  const [, , width, height] = shownArea();
  return [
    sideways ? left : Math.max(scrollX, Math.min(left, scrollX + innerWidth - width)),
    down ? top : Math.max(scrollY, Math.min(top, scrollY + innerHeight - height)),
  ];
}

/** @param {Element} el @param {number} left @param {number} top */
function scrollElement(el, left, top) {
  if (!scrolledFrom.has(el)) scrolledFrom.set(el, scrollOf(el));
  if (el === rootScroller() && canPan()) layoutFrom ??= [scrollX, scrollY];
  jumpTo(el, left, top);
  // Should the caller be killed, the page goes back by itself.
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(scrollBack, 30000);
}

/** Whether we have scrolled anything but the window. */
function isInnerScrolled() {
  return [...scrolledFrom].some(([el, from]) => el !== rootScroller() && String(scrollOf(el)) !== String(from));
}

/** Reports whether anything had been scrolled. */
function scrollBack() {
  clearTimeout(scrollTimer);
  const any = scrolledFrom.size > 0;
  if (layoutFrom) scrollTo({ left: layoutFrom[0], top: layoutFrom[1], behavior: "instant" });
  layoutFrom = null;
  for (const [el, [left, top]] of scrolledFrom) jumpTo(el, left, top);
  scrolledFrom.clear();
  return any;
}

/**
 * Scrolls el so that a rectangle is a fraction of the way down its visible area. A
 * positioned element may not move with its ancestor; then el is put back.
 * @param {Element} el @param {Rect} area @param {[boolean, boolean]} axes @param {() => Rect} measure @param {number} fraction
 */
function scrollWithin(el, area, axes, measure, fraction) {
  const [x, y, width, height] = measure();
  const [left, top] = scrollOf(el);
  const sideways = axes[0] && (x < area[0] || x + Math.min(width, area[2]) > area[0] + area[2] || !FIRST_TRIES.includes(fraction));
  const dx = sideways ? x - area[0] - Math.max(0, area[2] - width) * fraction : 0;
  const dy = axes[1] ? y - area[1] - Math.max(0, area[3] - height) * fraction : 0;
  /** @type {[number, number]} */
  const to = el === rootScroller() && canPan() ? withinReach(left + dx, top + dy) : [left + dx, top + dy];
  scrollElement(el, ...to);
  const [movedX, movedY] = measure();
  if (movedX !== x || movedY !== y) return true;
  scrollElement(el, left, top);
  return false;
}

/**
 * Brings a rectangle that moves with node into view, and reports whether anything moved.
 * @param {Node} node @param {() => Rect} measure @param {number} fraction @param {boolean} rootLocked
 */
function reveal(node, measure, fraction, rootLocked) {
  let moved = false;
  for (const el of lineage(node)) {
    if (el === node || el === document.documentElement || el === rootOverflowSource()) continue;
    const style = getComputedStyle(el);
    /** @type {[boolean, boolean]} */
    const axes = [/auto|scroll/.test(style.overflowX), /auto|scroll/.test(style.overflowY)];
    if (!axes[0] && !axes[1]) continue;
    const box = el.getBoundingClientRect();
    moved = scrollWithin(el, [box.x + el.clientLeft, box.y + el.clientTop, el.clientWidth, el.clientHeight], axes, measure, fraction) || moved;
  }
  if (rootLocked) return moved;
  /** @returns {Rect} */
  const onScreen = () => {
    const [[x, y, width, height], [left, top]] = [measure(), shownArea()];
    return [x - left, y - top, width, height];
  };
  const [, , width, height] = shownArea();
  return scrollWithin(rootScroller(), [0, 0, width, height], canPan() ? [true, true] : rootAxes(), onScreen, fraction) || moved;
}

/**
 * Where the document of a frame lies in its owner's window.
 * @param {Element} owner @returns {{rect: Rect, scale: number, locked: boolean}}
 */
function frameWindow(owner) {
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const scale = box.width / (/** @type {HTMLElement} */ (owner).offsetWidth || 1);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map((px) => parseFloat(px) || 0);
  return {
    rect: [
      box.x + (owner.clientLeft + left) * scale,
      box.y + (owner.clientTop + top) * scale,
      (owner.clientWidth - left - right) * scale,
      (owner.clientHeight - top - bottom) * scale,
    ],
    scale,
    locked: /^(no|off|noscroll)$/i.test(owner.getAttribute("scrolling") ?? ""),
  };
}
