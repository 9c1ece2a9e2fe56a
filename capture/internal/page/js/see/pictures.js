// Canvases, images and videos, whose text is read from pictures of the window.

/** How far the tiles of a picture overlap, so that a line which one of them cuts is whole in the next. */
const TILE_OVERLAP = [240, 64];

/** The parts of each picture in which a secret was read, as fractions of its box. @type {Map<Element, Rect[]>} */
const drawnSecrets = new Map();

/** The pictures under root that have room for a word, the largest first. A target counts for its own background. @param {Element} root @param {Scan} scan */
function picturesUnder(root, scan) {
  const found = selectAll(scan.roots, "canvas, img, video, image, input[type=image]").filter((el) => holds(root, el));
  if (root !== document.documentElement && !found.includes(root) && getComputedStyle(root).backgroundImage.includes("url(")) found.push(root);
  return found
    .map((el) => ({ el, box: el.getBoundingClientRect() }))
    .filter(({ el, box }) => Math.min(box.width, box.height) >= 8 && Math.max(box.width, box.height) > 24 && !hiddenBy(el)?.final)
    .sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height)
    .map(({ el }) => el);
}

/** The padding boxes of the ancestors that clip an element, and whether a person can scroll them. @param {Element} el */
function clipsAround(el) {
  const clips = [];
  let inner = el;
  for (const ancestor of lineage(el).drop(1)) {
    const [style, { position }] = [getComputedStyle(ancestor), getComputedStyle(inner)];
    if (position === "fixed" || ancestor === document.documentElement || ancestor === rootOverflowSource()) break;
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    inner = ancestor;
    if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display)) continue;
    const { x, y, width, height } = ancestor.getBoundingClientRect();
    const scale = width / (/** @type {HTMLElement} */ (ancestor).offsetWidth || width);
    const rect = /** @type {Rect} */ ([x + ancestor.clientLeft * scale, y + ancestor.clientTop * scale, ancestor.clientWidth * scale || width, ancestor.clientHeight * scale || height]);
    clips.push({ rect, scrolls: /auto|scroll/.test(style.overflow) });
  }
  return clips;
}

/** @param {Rect} a @param {Rect} b @returns {Rect} */
function sharedRect(a, b) {
  const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  return [x, y, Math.max(0, Math.min(a[0] + a[2], b[0] + b[2]) - x), Math.max(0, Math.min(a[1] + a[3], b[1] + b[3]) - y)];
}

/** Parts of a picture that each fit the window and the boxes that scroll it, and together cover all of it that can show. @param {Element} el @returns {Rect[]} */
function tilesOf(el) {
  let [box, room, scrolled] = [rectOf(el.getBoundingClientRect()), shownArea().slice(2), false];
  for (const { rect, scrolls } of clipsAround(el)) {
    scrolled ||= scrolls;
    if (scrolled) room = [Math.min(room[0], rect[2]), Math.min(room[1], rect[3])];
    else box = sharedRect(box, rect);
  }
  const [columns, rows] = [0, 1].map((axis) => {
    const [start, length] = [box[axis], box[axis + 2]];
    if (length <= room[axis] + 1) return [[start, length]];
    // A tile leaves room for the bars that are fixed above and below it.
    const size = Math.max(20, room[axis] * (axis ? 0.75 : 0.95));
    const count = Math.min(100, Math.ceil((length - size) / Math.max(size / 2, size - TILE_OVERLAP[axis])));
    return Array.from({ length: count + 1 }, (_, i) => [start + ((length - size) * i) / count, size]);
  });
  return rows.flatMap(([y, height]) => columns.map(([x, width]) => /** @type {Rect} */ ([x, y, width, height])));
}

/** A piece whose units are its tiles. @param {Element} el @param {Element} root The target, or the whole document. */
function picturePiece(el, root) {
  return Object.assign(new BoxPiece(el), { root, units: () => tilesOf(el).map((rect) => ({ rect })) });
}

/** Where a picture is, the part of it that its ancestors let show, and its tiles. @param {Piece} piece */
function placeOfPicture(piece) {
  if (!piece.alive()) throw new PageChanged();
  const el = piece.element();
  const box = rectOf(el.getBoundingClientRect());
  const underBar = (/** @type {Rect} */ [x, y, width, height]) =>
    [0.02, 0.5, 0.98].some((across) => [0.02, 0.98].some((down) => hitTest(el, x + width * across, y + height * down).covers.some((cover) => effectsOn(cover).floating)));
  return {
    box,
    shown: clipsAround(el).reduce((rect, clip) => sharedRect(rect, clip.rect), box),
    tiles: piece.units().map(({ rect }) => ({ rect, underBar: inViewport(rect) && underBar(rect) })),
    hidden: piece.hidden() !== null,
    loading: el instanceof HTMLImageElement ? !el.complete : el instanceof HTMLVideoElement && el.readyState < 2 && el.networkState === el.NETWORK_LOADING,
  };
}

/**
 * What lies over a picture at a rectangle: a dimming layer that it is seen behind, or something from outside the target.
 * @param {Piece & {root?: Element}} piece @param {Rect} rect @param {Scan} scan
 */
function overPicture(piece, rect, scan) {
  const el = piece.element();
  const layer = behind(el, rect, scan.modals, false);
  const isWide = (/** @type {Element} */ cover) => cover.getBoundingClientRect().width >= innerWidth * 0.9 && cover.getBoundingClientRect().height >= innerHeight * 0.9;
  // A chart or a terminal is often a stack of canvases.
  const isStranger = (/** @type {Element} */ cover) => !holds(piece.root ?? el, cover) && !(cover.localName === "canvas" && cover.parentNode === el.parentNode) && !(layer && isWide(cover));
  const cover = thoroughHitTest(el, rect[0] + rect[2] / 2, rect[1] + rect[3] / 2).covers.find(isStranger);
  return { behind: layer, cover: cover && describe(cover) };
}

/** Notes a rectangle of the window in which a picture shows a secret, and reports whether that is news. @param {Element} el @param {Rect} rect */
function keepDrawnSecret(el, rect) {
  const known = drawnSecretRects([el]).some((old) => sharedRect(old, rect)[2] > rect[2] - 1 && sharedRect(old, rect)[3] > rect[3] - 1);
  const { x, y, width, height } = el.getBoundingClientRect();
  if (!known) drawnSecrets.set(el, [...(drawnSecrets.get(el) ?? []), [(rect[0] - x) / width, (rect[1] - y) / height, rect[2] / width, rect[3] / height]]);
  return !known;
}

/** Where those secrets are now. @param {Element[]} els @returns {Rect[]} */
function drawnSecretRects(els = [...drawnSecrets.keys()]) {
  return els.flatMap((el) => {
    const { x, y, width, height } = el.getBoundingClientRect();
    return (drawnSecrets.get(el) ?? []).map((part) => /** @type {Rect} */ ([x + part[0] * width, y + part[1] * height, part[2] * width, part[3] * height]));
  });
}
