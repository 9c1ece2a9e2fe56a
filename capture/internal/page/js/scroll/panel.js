// Finds the page's main scroller. The scroll step runs this file too, so it uses no other.

/** The body or the inner panel that scrolls in the place of the window, or null if the window does. */
function mainPanel() {
  const html = document.documentElement;
  if (!html) return null;
  const source = getComputedStyle(html).overflow === "visible" && document.body ? document.body : html;
  const locked = /hidden|clip/.test(getComputedStyle(source).overflowY);
  // Margins around a panel as tall as the window let the window scroll a little too.
  if (!locked && (document.scrollingElement ?? html).scrollHeight > innerHeight * 1.1) return null;
  /** @type {Set<Element>} */
  const candidates = new Set();
  /** @type {(root: Document | ShadowRoot, x: number) => void} */
  const collect = (root, x) => {
    for (const el of root.elementsFromPoint(x, innerHeight / 2).filter((hit) => hit.getRootNode() === root)) {
      if (el.shadowRoot) collect(el.shadowRoot, x);
      candidates.add(el);
    }
  };
  for (const share of [0.5, 0.3, 0.7]) collect(document, innerWidth * share);
  let best = null;
  let bestArea = 0;
  for (const el of candidates) {
    if (el === html || el === source || el.matches("textarea, select") || !/auto|scroll/.test(getComputedStyle(el).overflowY)) continue;
    const [, , width, height] = panelWindow(el);
    const large = width >= innerWidth * 0.4 && height >= innerHeight * 0.5;
    if (large && el.scrollHeight > el.clientHeight + 1 && width * height > bestArea) [best, bestArea] = [el, width * height];
  }
  return best;
}

/** The part of the window in which a panel shows its content. @param {Element} el @returns {[number, number, number, number]} */
function panelWindow(el) {
  const box = el.getBoundingClientRect();
  const [left, top] = [box.x + el.clientLeft, box.y + el.clientTop];
  // In quirks mode the body gives the window's size as its own.
  const [right, bottom] = [Math.min(left + el.clientWidth, box.right, innerWidth), Math.min(top + el.clientHeight, box.bottom, innerHeight)];
  const [x, y] = [Math.ceil(Math.max(0, left)), Math.ceil(Math.max(0, top))];
  return [x, y, Math.floor(right) - x, Math.floor(bottom) - y];
}

/** Scrolls an element to one of its ends, or the page if it is the root. @param {Element} el @param {boolean} bottom */
function scrollToEnd(el, bottom) {
  // A list that is laid out from its bottom scrolls to negative places.
  /** @type {ScrollToOptions} */
  const end = { top: bottom ? 1e9 : -1e9, behavior: "instant" };
  if (el !== document.documentElement) el.scrollTo(end);
  if (el !== document.documentElement && (el !== document.body || el.scrollTop)) return;
  mainPanel()?.scrollTo(end);
  scrollTo(end);
}
