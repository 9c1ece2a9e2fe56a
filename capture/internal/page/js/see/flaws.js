// Painted is not the same as readable. These find what is wrong with something that is seen.

/** @typedef {{kind: string, message: string}} Flaw */

const LABELLED = "button, a, summary, label, input, [role=button], [role=link], [role=tab], [role^=menuitem], [role=option]";

/** @param {Element} el */
function isBrokenImage(el) {
  return el instanceof HTMLImageElement && el.complete && el.naturalWidth === 0;
}

/** The text nodes under el that hold more than space, or null if it is too large to go through. @param {Element} el */
function textsUnder(el) {
  const elements = [...elementsUnder(el).take(41)];
  if (elements.length > 40) return null;
  return elements.filter((inner) => !NO_TEXT.has(inner.localName)).flatMap((inner) => [...childrenOf(inner)]).filter((node) => node instanceof Text).filter((node) => /\S/.test(node.data));
}

/** The picture that is all there is in el, if there is one. @param {Element} el */
function solePicture(el) {
  if (el.matches("img, canvas, svg")) return el;
  const pictures = [...elementsUnder(el).take(41)].filter((inner) => inner.matches("img, canvas, svg"));
  const box = el.getBoundingClientRect();
  const fills = pictures.length === 1 && overlap(pictures[0].getBoundingClientRect(), box, true) > 0.3;
  return fills && textsUnder(el)?.length === 0 ? pictures[0] : undefined;
}

/** An element's box without its border and its rounded corners. @param {Element} el @returns {Rect} */
function interiorOf(el) {
  const style = getComputedStyle(el);
  const { x, y, width, height } = el.getBoundingClientRect();
  const corner = Math.min(parseFloat(style.borderTopLeftRadius) || 0, width / 2, height / 2) * 0.3;
  const inset = Math.max(parseFloat(style.borderTopWidth), parseFloat(style.borderLeftWidth), parseFloat(style.borderBottomWidth)) + corner + 2;
  return [x + inset, y + inset, width - 2 * inset, height - 2 * inset];
}

/**
 * Where an element's pictures must show some detail, for it to be more than an empty shell, and
 * what is wrong if none does. A canvas that is filled with one colour has no detail, but is not empty.
 * @param {Element} el @returns {{rects: Rect[], lacking: string, fillCounts?: boolean} | undefined}
 */
function contentOf(el) {
  const picture = solePicture(el);
  if (picture && !picture.matches("img")) {
    const rect = interiorOf(picture);
    const grounded = lineage(picture).take(4).some((e) => holds(el, e) && alphaOf(getComputedStyle(e).backgroundColor) > 0);
    return rect[2] < 32 || rect[3] < 16 ? undefined : { rects: [rect], lacking: `nothing is drawn in ${describe(picture)}`, fillCounts: !grounded || picture.childElementCount > 0 };
  }
  const lacking = `${describe(el)} is drawn, but its text does not show`;
  if (el instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(el.type) && controlText(el)?.text.trim() ? { rects: [interiorOf(el)], lacking } : undefined;
  if (el.matches("select, textarea")) return undefined;
  // Text for screen readers alone is meant not to show, and so is text that is moved aside for a picture.
  const texts = (textsUnder(el) ?? []).filter((text) => !hiddenBy(text)?.final && parseFloat(styleOfText(text).fontSize) > 0 && parseFloat(styleOfText(text).textIndent) > -100);
  const shown = texts.filter((text) => !hiddenBy(text) && styleOfText(text).visibility === "visible" && !isLigatureIcon(text.data, styleOfText(text)));
  if (!shown.length) return texts.length && el.matches(LABELLED) ? { rects: [interiorOf(el)], lacking } : undefined;
  const inside = new DOMRect(...interiorOf(el));
  const rects = shown.flatMap((text) => [...rangeOf(text).getClientRects()]).slice(0, 8).map((r) => (overlap(r, inside) > 0.5 ? intersection(r, inside) : r));
  const uncut = rects.filter((r) => r.width > 2 && !clippedAt(el, r.x + r.width / 2, r.y + r.height / 2, false));
  return uncut.length ? { rects: uncut.map(rectOf), lacking } : undefined;
}

/** @param {Text} text */
function styleOfText(text) {
  return getComputedStyle(/** @type {Element} */ (parentOf(text)));
}

/** Whether two lines have enough in common for their letters to collide, and not only the room above and below them. @param {DOMRect} shared @param {number} size @param {number} otherSize */
function sharesInk(shared, size, otherSize) {
  return shared.width > size / 2 && shared.height > Math.min(size, otherSize) * 0.55;
}

/** A copy of a text is its shadow or its outline, and far larger letters are a watermark. @param {string} other @param {number} otherSize @param {string} text @param {number} size */
function isOrnamentOf(other, otherSize, text, size) {
  return otherSize > 2.5 * size || other.trim() === text.trim();
}

/**
 * The other text that is printed in the same place as a piece, if any. Only asked once the pixels show stray ink there.
 * @param {TextPiece} piece @param {Scan} scan
 */
function overprinting(piece, scan) {
  const own = [...piece.range().getClientRects()];
  const size = parseFloat(piece.style().fontSize);
  return scan.segments.find(({ node, text, size: otherSize }) => {
    if (!(node instanceof Text) || !otherSize || isOrnamentOf(text, otherSize, piece.node.data, size) || !node.isConnected) return false;
    const shared = [...rangeOf(node).getClientRects()].flatMap((other) => own.map((r) => intersection(r, other))).find((r) => sharesInk(r, size, otherSize));
    if (!shared || effectsOn(node).opacity < 0.3) return false;
    const [x, y] = [shared.x + shared.width / 2, shared.y + shared.height / 2];
    const other = /** @type {Element} */ (parentOf(node));
    return !clippedAt(other, x, y, true) && !thoroughHitTest(other, x, y).covers.some((cover) => !holds(cover, other));
  })?.text;
}

/** What is wrong with a piece that is seen. @param {Piece} piece @param {Scan} scan @param {boolean} strayInk @returns {Flaw | null} */
function flawOf(piece, scan, strayInk) {
  const unreadable = (/** @type {string} */ message) => ({ kind: "unreadable", message });
  if (piece instanceof BoxPiece) {
    const picture = solePicture(piece.node);
    return picture && isBrokenImage(picture) ? unreadable(`its image ${describe(picture)} did not load`) : null;
  }
  const character = missingGlyph(piece instanceof TextPiece ? piece.node.data.slice(piece.start, piece.end) : piece.segment.text, piece.style());
  if (character) return unreadable(`no font has its character U+${character.codePointAt(0)?.toString(16).toUpperCase()}, which is drawn as a box; install a font that has it`);
  const other = strayInk && piece instanceof TextPiece && overprinting(piece, scan);
  return other ? unreadable(`it is printed in the same place as "${other.trim()}"`) : null;
}
