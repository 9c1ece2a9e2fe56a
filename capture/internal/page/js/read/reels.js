// A rolling counter or a changing word is a reel of texts behind a slit that shows one of them. The others
// must not part the words around them, and nor must a label that is folded shut or moved aside, or a tooltip scaled to nothing.

/** A taller box is a panel, whose text is too much to measure. */
const TALLEST_SLIT = 160;

/** Whether the texts in an element are worth measuring, since it may keep some wholly out of sight. @param {Element} el @param {CSSStyleDeclaration} style */
function isSlit(el, style) {
  if (style.display === "inline") return false;
  if (/hidden|clip/.test(style.overflowY)) return el.clientHeight <= TALLEST_SLIT;
  return isMovedAside(style) || (style.position === "absolute" && el.getBoundingClientRect().height === 0);
}

/** Text for screen readers alone is often put far above the page or far to its left. @param {CSSStyleDeclaration} style */
function isMovedAside(style) {
  return [style.textIndent, ...(style.position === "absolute" ? [style.left, style.top] : [])].some((length) => parseFloat(length) < -500);
}

/**
 * Whether a text is wholly out of sight. The end of a line or a paragraph that is only cut short does
 * not count, or "Paid" would be all of a cell that says "Paid in part".
 * @param {Text} node @param {Element} holder @param {Clips} clips
 */
function isRolledAway(node, holder, clips) {
  const [rect, clip] = [rangeOf(node).getBoundingClientRect(), clips.inside(holder)];
  if (rect.height === 0 || cuttingClips(clip, "x").some(({ box }) => box.width <= 1)) return true;
  if ((rect.right < 0 || rect.bottom < 0) && lineage(holder).some((el) => isMovedAside(getComputedStyle(el)))) return true;
  /** A line's rectangle has room above and below its letters. @param {DOMRect} line @param {DOMRect} slit */
  const misses = (line, slit) => Math.min(line.bottom, slit.bottom) - Math.max(line.top, slit.top) < Math.min(line.height, slit.height) / 5;
  return cuttingClips(clip, "y").some(({ box }) => box.height <= 1 || (box.height <= TALLEST_SLIT && misses(rect, box) && misses(blockOf(holder).getBoundingClientRect(), box)));
}

/** Whether two texts may be neighbouring places of a counter, each on a reel of its own. @param {string} a @param {string} b */
function arePlacesOfCounter(a, b) {
  return /^([\d.,:]\d|\d[.,:%]|\p{Sc}\d)$/u.test(a.slice(-1) + b[0]) && (a.length === 1 || b.length === 1);
}
