// A page that is wider than its window.

/** Less than this is rounding, or the width of a scroll bar's edge. */
const SIDEWAYS_SLACK = 4;

/** A frame that scrolls sideways is like any other box that does. @param {Inspection} inspection @returns {Generator<Suspect>} */
function* sidewaysScroll(inspection) {
  const { scrollWidth, clientWidth } = rootScroller();
  // A phone may zoom the page out until all of it shows, and then there is nothing to scroll to.
  const shownWidth = Math.max(clientWidth, zoomedViewport()?.width ?? 0);
  if (window !== top || scrollWidth - shownWidth <= SIDEWAYS_SLACK || !(rootAxes()[0] || canPan())) return;
  // Where lines run down the page, it is meant to go on sideways.
  if (getComputedStyle(document.body ?? inspection.root).writingMode !== "horizontal-tb") return;
  /** How far a rectangle reaches past either side of the page. @param {DOMRect} rect */
  const excess = ({ left, right, height }) => (height > 0 ? (getComputedStyle(document.body ?? inspection.root).direction === "rtl" ? -(left + scrollX) : right + scrollX - clientWidth) : 0);
  const widens = (/** @type {Element} */ el, /** @type {Clip | null} */ clip) => !effectsOn(el).floating && isFreeToWiden(clip);
  const boxes = [...elementsUnder(document.body)].filter((el) => excess(el.getBoundingClientRect()) > SIDEWAYS_SLACK && widens(el, inspection.clips.around(el)));
  const box = boxes.find((el) => inspection.includes(el));
  const line = box ? undefined : inspection.lines.find(({ el, rect, clip }) => excess(rect) > SIDEWAYS_SLACK && widens(el, clip) && inspection.includes(el));
  // A margin or a pseudo-element has no rectangle to name. It is only reported where nothing is left out that may be the cause.
  const element = box ?? line?.el ?? (inspection.ignored.size === 0 && inspection.includes(document.body) ? document.body : undefined);
  if (!element) return;
  const glyphs = line ? glyphsOf(line) : [];
  const cause = box || line ? `; ${describe(element)} sticks out` : "";
  const piece = line && glyphs.length ? pieceOfGlyphs(line.node, glyphs) : new BoxPiece(element);
  yield { element, piece, message: `the page is ${scrollWidth} px wide in a window of ${clientWidth} px${cause}` };
}

/** Whether no box but the window keeps what is too wide inside. @param {Clip | null} clip @returns {boolean} */
function isFreeToWiden(clip) {
  return !clip || ((clip.x === "visible" || clip.el === rootOverflowSource()) && isFreeToWiden(clip.outer));
}
