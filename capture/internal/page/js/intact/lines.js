// The lines of the page's text, on which the rules about layout work.

/**
 * One line of one text node. shown is the part of rect that is not cut off, which may be empty, and size that of its font.
 * @typedef {{node: Text, el: Element, size: number, rect: DOMRect, shown: DOMRect, clip: Clip | null}} TextLine
 */
/** @typedef {{start: number, end: number, rect: DOMRect}} Glyph */

/** @param {Inspection} inspection */
function textLines(inspection) {
  /** @type {TextLine[]} */
  const lines = [];
  const range = new Range();
  for (const { node, size } of inspection.scan.segments) {
    const el = node instanceof Text && size >= 6 && parentOf(node);
    if (!el || inspection.isIgnored(el)) continue;
    if (inspection.isLate()) break;
    const clip = inspection.clips.inside(el);
    range.selectNodeContents(node);
    for (const rect of range.getClientRects()) {
      if (rect.width >= 2 && rect.height >= 4) lines.push({ node, el, size, rect, shown: uncutPart(rect, clip), clip });
    }
  }
  return lines;
}

/** The characters of a line, but for its spaces, which a line's rectangle takes in. @param {TextLine} line @returns {Glyph[]} */
function glyphsOf({ node, rect: line }) {
  const range = new Range();
  /** @type {(start: number, end: number) => DOMRect} */
  const measure = (start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return range.getBoundingClientRect();
  };
  // A text may have thousands of lines, so the start of this one is found by halving.
  let [from, to] = [0, node.length];
  while (to - from > 200) {
    const half = (from + to) >> 1;
    if (measure(from, half).bottom < line.bottom - 1) from = half;
    else to = half;
  }
  const all = [...node.data.slice(from, from + 1000).matchAll(/[^\s\p{Cf}]/gu)].map(({ index, 0: character }) => {
    const [start, end] = [from + index, from + index + character.length];
    return { start, end, rect: measure(start, end) };
  });
  return all.filter(({ rect }) => rect.width > 0 && Math.abs(rect.top - line.top) < 1.5 && hasPoint(line, ...middleOf(rect)));
}

/** The piece from the first of some characters of a text node to the last. @param {Text} node @param {{start: number, end: number}[]} glyphs */
function pieceOfGlyphs(node, glyphs) {
  return new TextPiece(node, node.data, glyphs[0].start, glyphs[glyphs.length - 1].end, false);
}

/** The element that a hit test finds for a text. For one that is slotted into a web component, that is the host. @param {Text} node */
function hitHolderOf(node) {
  const parent = node.parentElement ?? /** @type {Element} */ (parentOf(node));
  return shadowOf(parent) ? parent : (lineage(parent).find((el) => getComputedStyle(el).display !== "contents") ?? parent);
}

/**
 * Whether one of some characters shows in the window as it stands, with nothing that paints over it.
 * @param {Text} node @param {{start: number, end: number}[]} glyphs @param {number} down How far down the characters to look, as a fraction.
 */
function showsAnyGlyph(node, glyphs, down = 0.5) {
  const holder = hitHolderOf(node);
  const { opacity, blurredBy } = effectsOn(node);
  return opacity >= 0.3 && !blurredBy && [glyphs[0], glyphs[glyphs.length >> 1], glyphs[glyphs.length - 1]].some(({ start, end }) => {
    const { x, y, width, height } = rangeOf(node, start, end).getBoundingClientRect();
    return isTextOnTop(holder, x + width / 2, y + height * down);
  });
}

/** Whether nothing paints over an element's own text at a point. Its descendants can, as a tooltip does. @param {Element} holder @param {number} x @param {number} y */
function isTextOnTop(holder, x, y) {
  const { present, covers: all } = hitTest(holder, x, y);
  const covers = all.filter((cover) => !isLightTint(cover));
  const root = /** @type {Document | ShadowRoot} */ (holder.getRootNode());
  // Chromium's list of the elements at a point lacks one whose text has run out of it. Only what is positioned can paint over such text.
  if (!present && ![...holder.getClientRects()].some((rect) => hasPoint(rect, x, y)) && inViewport([x, y, 0, 0])) {
    const isRaised = (/** @type {Element} */ cover) => lineage(cover).some((el) => !holds(el, holder) && getComputedStyle(el).position !== "static");
    return root.elementFromPoint(x, y) === holder || (!covers.some(isRaised) && !shapedAway(holder));
  }
  const stack = root.elementsFromPoint(x, y);
  const inside = stack.slice(0, Math.max(0, stack.indexOf(holder))).filter((hit) => holds(holder, hit) && paints(hit));
  return present && !inside.length && covers.every((cover) => holds(cover, holder));
}

/** Whether a cover is so faint that a person reads what is under it as well as ever. The backdrop of a dialog is darker. @param {Element} cover */
function isLightTint(cover) {
  const { backgroundColor, backgroundImage, backdropFilter } = getComputedStyle(cover);
  const alpha = alphaOf(backgroundColor);
  return alpha > 0 && alpha * effectsOn(cover).opacity <= 0.3 && backgroundImage === "none" && backdropFilter === "none";
}

/** Whether an element's lines do not run straight across. Their rectangles then take in far more than their letters. @param {Element} el */
function isTurned(el) {
  if (el instanceof SVGGraphicsElement) return el.closest("textPath") !== null || Math.abs(el.getScreenCTM()?.b ?? 0) > 0.02;
  return lineage(el).some((e) => {
    const { transform, rotate, writingMode } = getComputedStyle(e);
    return writingMode !== "horizontal-tb" || !/^(none|0deg)$/.test(rotate) || (transform !== "none" && Math.abs(new DOMMatrix(transform).b) > 0.02);
  });
}

/** Whether an animation is moving an element, as that of a ticker or of a panel that opens does. @param {Element} el */
function isOnTheMove(el) {
  return lineage(el).some((e) => e.getAnimations().some(({ playState, effect }) => {
    const frames = playState === "running" && effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
    return frames.some((frame) => Object.keys(frame).some((property) => /^(transform|translate|left|right|top|bottom|margin|textIndent)|(width|height)$/i.test(property)));
  }));
}
