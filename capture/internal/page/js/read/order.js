// Grids, chats and galleries sort their rows with CSS and leave the source as it was. A person reads them as they are shown.

/** @typedef {{el: Element, index: number, top: number, bottom: number, start: number, end: number}} PlacedChild */

/** Boxes that share no more than this many pixels only touch, as when their borders are drawn as one. */
const TOUCHING = 2;

/**
 * The indexes of an element's children in the order in which they are shown, or null if they are to be read as in the source.
 * Only rows of one kind make the difference: a figure that is shown over its caption says the same either way.
 * @param {ArrayLike<Node>} children @param {CSSStyleDeclaration} style The parent's. @returns {number[] | null}
 */
function shownOrder(children, style) {
  if (children.length < 2 || !mayBeRearranged(children, style) || style.writingMode !== "horizontal-tb") return null;
  const placed = placesOf(children, style.direction === "rtl");
  const swapped = placed.some((child, i) => i > 0 && comesBefore(child, placed[i - 1]) && areOfOneKind(child.el, placed[i - 1].el));
  const sorted = swapped && isUpright(placed[0].el) && lineByLine(placed);
  if (!sorted) return null;
  const order = Array.from(children, (_, index) => index);
  placed.forEach(({ index }, i) => (order[index] = sorted[i].index));
  return order;
}

/** Measuring the children of every element would be slow, so styles pick those that are worth it. @param {ArrayLike<Node>} children @param {CSSStyleDeclaration} style */
function mayBeRearranged(children, style) {
  const display = style.display;
  if (display === "inline" || display === "table-row") return false;
  const elements = Array.from(children).filter((child) => child instanceof HTMLElement);
  if (elements.length < 2) return false;
  // A table's foot is shown last, wherever it is in the source.
  if (display === "table") return true;
  if (/flex|grid/.test(display) && (style.flexFlow.includes("reverse") || elements.some((el) => getComputedStyle(el).order !== "0"))) return true;
  const sample = getComputedStyle(elements[elements.length >> 1]);
  if (display.includes("grid") && sample.gridArea !== "auto") return true;
  return sample.position === "absolute" || sample.float === "right" || sample.transform !== "none" || sample.translate !== "none";
}

/** Where the children that have a box are. Start and end grow in the direction of reading. @param {ArrayLike<Node>} children @param {boolean} rightToLeft @returns {PlacedChild[]} */
function placesOf(children, rightToLeft) {
  return Array.from(children).flatMap((el, index) => {
    // An inline element may wrap, and words of another script run the other way within their line.
    if (!(el instanceof HTMLElement) || getComputedStyle(el).display === "inline") return [];
    const { top, bottom, left, right, width, height } = el.getBoundingClientRect();
    return width > TOUCHING && height > TOUCHING ? [{ el, index, top, bottom, start: rightToLeft ? -right : left, end: rightToLeft ? -left : right }] : [];
  });
}

/** Whether a is clearly read before b. The top of the next column is not, although it is higher. @param {PlacedChild} a @param {PlacedChild} b */
function comesBefore(a, b) {
  if (a.bottom <= b.top + TOUCHING) return a.start < b.end - TOUCHING;
  return a.top < b.bottom - TOUCHING && a.end <= b.start + TOUCHING;
}

/** @param {Element} a @param {Element} b */
function areOfOneKind(a, b) {
  const classesAgree = a.classList.length + b.classList.length === 0 || [...a.classList].some((name) => b.classList.contains(name));
  return a.localName === b.localName ? classesAgree || a.matches(ROWS) : a instanceof HTMLTableSectionElement && b instanceof HTMLTableSectionElement;
}

/** What is turned on its side or its head is not read from the top left. @param {Element} el */
function isUpright(el) {
  const styles = [...lineage(el)].map((around) => getComputedStyle(around));
  const { a, b, d } = styles.reduce((inner, style) => new DOMMatrix(style.transform).multiply(inner), new DOMMatrix());
  return Math.min(a, d) > Math.abs(b) && styles.every((style) => style.rotate === "none");
}

/**
 * Boxes from the top down, and each line from its start. Returns null if they form no lines, as in a pile or in masonry.
 * It also does for a grid whose boxes differ in width, since those may be the lines of two columns of running text.
 * @param {PlacedChild[]} placed
 */
function lineByLine(placed) {
  /** @type {PlacedChild[][]} */
  const lines = [];
  let [firstBottom, lastBottom] = [-Infinity, -Infinity];
  for (const child of placed.toSorted((a, b) => a.top - b.top)) {
    if (child.top >= lastBottom - TOUCHING) {
      lines.push([]);
      firstBottom = Infinity;
    } else if (child.top >= firstBottom - TOUCHING) return null;
    lines[lines.length - 1].push(child);
    [firstBottom, lastBottom] = [Math.min(firstBottom, child.bottom), Math.max(lastBottom, child.bottom)];
  }
  const widthOf = (/** @type {PlacedChild} */ child) => child.end - child.start;
  if (lines.length > 1 && lines.length < placed.length && placed.some((child) => Math.abs(widthOf(child) - widthOf(placed[0])) > TOUCHING)) return null;
  for (const line of lines) line.sort((a, b) => a.start - b.start);
  return lines.every((line) => line.every((child, i) => i === 0 || child.start >= line[i - 1].end - TOUCHING)) ? lines.flat() : null;
}
