// Text that is printed over other text.

/** Lines are sorted into bands of this height, so that each is compared only with those near it. */
const BAND_HEIGHT = 24;

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* overlappingTexts(inspection) {
  // What a box has scrolled out of view shares its place only with the rest of that box's content.
  const lines = inspection.lines.filter(({ node, shown }) => shown.width * shown.height > 0 && /[\p{L}\p{N}].*[\p{L}\p{N}]/su.test(node.data));
  for (const group of Map.groupBy(lines, ({ shown, clip }) => scrolledOutOf(shown, clip)).values()) {
    for (const band of bandsOf(group)) {
      if (inspection.isLate()) return;
      for (const [a, b] of neighboursIn(band)) {
        const suspect = isOverprinted(a, b) && (inspection.includes(b.el) ? overlapOf(b, a) : inspection.includes(a.el) && overlapOf(a, b));
        if (suspect) yield suspect;
      }
    }
  }
}

/** @param {TextLine[]} lines */
function bandsOf(lines) {
  /** @type {Map<number, TextLine[]>} */
  const bands = new Map();
  for (const line of lines) {
    for (let at = Math.floor(line.shown.top / BAND_HEIGHT); at * BAND_HEIGHT < line.shown.bottom; at++) {
      if (!bands.get(at)?.push(line)) bands.set(at, [line]);
    }
  }
  return bands.values();
}

/** The pairs of lines of which one starts before the other ends. @param {TextLine[]} band @returns {Generator<[TextLine, TextLine]>} */
function* neighboursIn(band) {
  band.sort((a, b) => a.shown.left - b.shown.left);
  for (const [i, a] of band.entries()) {
    for (let k = i + 1; k < band.length && band[k].shown.left < a.shown.right; k++) yield [a, band[k]];
  }
}

/** @param {TextLine} a @param {TextLine} b */
function isOverprinted(a, b) {
  if (!sharesInk(intersection(a.shown, b.shown), a.size, b.size)) return false;
  // A line that ends in an ellipsis has two rectangles, and a list with no room for its rows has copies of one text.
  if (a.node === b.node) return Math.abs(a.rect.top - b.rect.top) > 1;
  return !isOrnamentOf(a.node.data, a.size, b.node.data, b.size) && !isOrnamentOf(b.node.data, b.size, a.node.data, a.size);
}

/** @param {TextLine} line @param {TextLine} other @returns {Suspect | undefined} */
function overlapOf(line, other) {
  if ([line.el, other.el].some((el) => isTurned(el) || isOnTheMove(el))) return undefined;
  const shared = intersection(line.shown, other.shown);
  const [own, others] = [line, other].map((l) => glyphsOf(l).filter(({ rect }) => intersection(rect, shared).width > rect.width / 2));
  const collides = (/** @type {Glyph[]} */ these, /** @type {Glyph[]} */ those) => these.filter((a) => those.some((b) => intersection(a.rect, b.rect).width > 1));
  const [mine, theirs] = [collides(own, others), collides(others, own)];
  if (mine.length < 2 || theirs.length < 2) return undefined;
  const [piece, otherPiece] = [pieceOfGlyphs(line.node, mine), pieceOfGlyphs(other.node, theirs)];
  return {
    element: line.el,
    piece,
    message: `${excerptOf(line.node.data)} and ${line.node === other.node ? "its next line" : excerptOf(other.node.data)} are printed over each other`,
    confirm: () => showsAnyGlyph(line.node, mine) && showsAnyGlyph(other.node, theirs) && staysOverprinted(piece, otherPiece),
  };
}

/** Whether two texts overlap wherever the page is scrolled. Text that passes under a clear bar does not. @param {TextPiece} a @param {TextPiece} b */
function staysOverprinted(a, b) {
  return SUSPECT_HEIGHTS.toReversed().every((height) => {
    bringIntoView(a, height);
    bringIntoView(b, height);
    return overlap(a.range().getBoundingClientRect(), b.range().getBoundingClientRect()) > 0.2;
  });
}
