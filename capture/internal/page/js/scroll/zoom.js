// A phone has two viewports. Every rectangle of the DOM is measured in the layout viewport, which grows to hold
// content that is too wide. The screen shows the visual viewport, a part of it over which a finger can pan.

/** The visual viewport, if the page is zoomed or is wider than a phone's screen. */
function zoomedViewport() {
  const view = visualViewport;
  if (!view || window !== top) return null;
  // Scroll bars also make it smaller than the window, but they change its shape.
  const pannable = navigator.maxTouchPoints > 0 && view.width < innerWidth && Math.abs((innerHeight * view.width) / innerWidth - view.height) <= 1.5;
  return view.scale !== 1 || pannable ? view : null;
}

/** The part of the layout viewport that the screen shows. @returns {Rect} */
function shownArea() {
  const view = zoomedViewport();
  return view ? [view.offsetLeft, view.offsetTop, view.width, view.height] : [0, 0, innerWidth, innerHeight];
}

/** Whether the screen shows only a part of the layout viewport. The window's size is rounded up, so a pixel does not count. */
function canPan() {
  return shownArea()[2] < innerWidth - 1.5;
}

/** Where in the page the screen's top left corner is. @returns {[number, number]} */
function shownCorner() {
  const [x, y] = shownArea();
  return [scrollX + x, scrollY + y];
}

/**
 * Moves the screen to a place in the page, as a finger does: the visual viewport first, and then the layout viewport.
 * Only scrollIntoView can do that. An animation gives the root the margins that make it stand for the place, so the DOM is not changed.
 * @param {number} left @param {number} top
 */
function panTo(left, top) {
  const root = rootElement();
  const box = root.getBoundingClientRect();
  const [, , width, height] = shownArea();
  const [x, y] = [left - scrollX, top - scrollY];
  const margins = [box.top - y, x + width - box.right, y + height - box.bottom, box.left - x];
  const style = { scrollMargin: margins.map((margin) => `${margin}px`).join(" "), scrollPadding: "0px" };
  const aim = root.animate([style, style], { id: OURS, duration: 60000 });
  root.scrollIntoView({ block: "start", inline: "start", behavior: "instant" });
  aim.cancel();
}

/** A note on how the page does not fit a phone's screen, or "". */
function describeOverflow() {
  const view = zoomedViewport();
  if (view && view.scale < 0.9) return `The page is ${Math.round(view.width)} px wide, so the device zoomed it out to ${Math.round(view.scale * 100)}%.`;
  return view && view.scale <= 1 && canPan() ? `The page is ${rootScroller().scrollWidth} px wide and the screen shows ${Math.round(view.width)} px, so a person has to scroll sideways.` : "";
}

/** The least size of letters that a person reads without zooming in, in CSS pixels of a page that is not zoomed. */
const READABLE_SIZE = 9;

/** The size of the largest letters of a piece, or 0 if it has none or is too large to go through. @param {Piece} piece */
function letterSize(piece) {
  const fontSize = parseFloat(piece.style().fontSize);
  if (piece instanceof LabelPiece) return fontSize;
  if (piece instanceof BoxPiece && controlText(piece.node)?.text.trim()) return fontSize;
  const texts = piece instanceof TextPiece ? [piece.node] : (textsUnder(piece.element()) ?? []).filter((text) => !hiddenBy(text));
  // The boxes also tell of transforms, and of a phone that has enlarged a paragraph. A line is about a sixth higher than its font.
  return Math.max(0, ...texts.map((text) => ((rangeOf(text).getClientRects()[0]?.height ?? 0) * 6) / 7));
}

/** What is wrong with a piece whose letters the page's zoom makes too small, if they are. @param {Piece} piece @param {number} zoom @returns {Flaw | null} */
function zoomFlaw(piece, zoom) {
  const size = zoom < 0.9 ? letterSize(piece) * zoom : 0;
  if (size === 0 || size >= READABLE_SIZE) return null;
  return {
    kind: "unreadable",
    message:
      `the page is zoomed out to ${Math.round(zoom * 100)}% to fit the screen, which makes its text ${Math.floor(size)} px high, too small to read; ` +
      'give the page <meta name="viewport" content="width=device-width, initial-scale=1"> and a layout that fits',
  };
}
