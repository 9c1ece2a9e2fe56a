// Reasons: why the pixels at a point do not show an element.

/** @param {Element} el */
function paints(el) {
  if (el.matches("img, video, canvas, iframe, svg, object, embed, input, select, textarea, dialog")) return effectsOn(el).opacity > 0.05;
  const backed = ["", "::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    if (pseudo && style.content === "none") return false;
    return alphaOf(style.backgroundColor) > 0 || style.backgroundImage !== "none" || style.backdropFilter !== "none";
  });
  return backed && effectsOn(el).opacity > 0.05;
}

/**
 * Whether a hit test finds el at a point, and the painting elements above it there, topmost first.
 * @param {Element} el @param {number} x @param {number} y
 */
function hitTest(el, x, y) {
  const stack = /** @type {Document | ShadowRoot} */ (el.getRootNode()).elementsFromPoint(x, y);
  const at = stack.findIndex((hit) => holds(el, hit));
  const above = (at < 0 ? stack.filter((hit) => !holds(hit, el)) : stack.slice(0, at)).map((hit) => innermost(hit, x, y));
  return { present: at >= 0, covers: above.filter(paints) };
}

/** Whether an empty, opaque child of a piece's element lies over all of the piece. A hit test takes such a child for the element. @param {Piece} piece */
function isUnderOwnChild(piece) {
  return childElementsOf(piece.element()).some((child) => {
    const [style, box] = [getComputedStyle(child), child.getBoundingClientRect()];
    const isCover = /absolute|fixed/.test(style.position) && !(Number(style.zIndex) < 0) && !child.textContent?.trim();
    const isOpaque = alphaOf(style.backgroundColor) === 1 && style.opacity === "1" && style.visibility === "visible" && style.mixBlendMode === "normal" && !shapedAway(child);
    return isCover && isOpaque && piece.bounds().every(([x, y, width, height]) => x > box.left - 1 && y > box.top - 1 && x + width < box.right + 1 && y + height < box.bottom + 1);
  });
}

/** Makes hit tests also find what ignores the pointer, until the function that it returns is called. It restyles the whole page. @param {Element[]} els */
function exposeToHitTests(els) {
  return adopt("@layer { *, ::before, ::after { pointer-events: auto !important } }", els.flatMap((el) => [...lineage(el)]));
}

/** @param {Element} el @param {number} x @param {number} y */
function thoroughHitTest(el, x, y) {
  const drop = exposeToHitTests([el]);
  try {
    return hitTest(el, x, y);
  } finally {
    drop();
  }
}

/** Hiding an element would still change the blur over it, and Firefox leaves backdrop filters out of its screenshots. @param {Piece} piece */
function frostingEscapesPictures(piece) {
  return IN_FIREFOX || piece instanceof BoxPiece;
}

/** The frosted glass over the middle of a piece. @param {Piece} piece */
function frosting(piece) {
  const [x, y, width, height] = piece.bounds().find(inViewport) ?? [0, 0, 0, 0];
  const { covers } = hitTest(piece.element(), (Math.max(x, 0) + Math.min(x + width, innerWidth)) / 2, (Math.max(y, 0) + Math.min(y + height, innerHeight)) / 2);
  const glass = covers.find((cover) => ["", "::before", "::after", ...(inTopLayer(cover) ? ["::backdrop"] : [])].some((pseudo) => blurs(getComputedStyle(cover, pseudo).backdropFilter)));
  return glass ? { blurredBy: describe(glass) } : {};
}

/** For each element, whether nothing that paints lies over it at its point. @param {{el: Element, x: number, y: number}[]} points @param {Scan} scan */
function allOnTop(points, scan) {
  const drop = scan.mayUse("pointer-events") ? exposeToHitTests(points.map(({ el }) => el)) : null;
  try {
    return points.map(({ el, x, y }) => hitTest(el, x, y)).map(({ present, covers }) => present && !covers.length);
  } finally {
    drop?.();
  }
}

/** @param {Element} el @param {number} x @param {number} y @returns {Element} */
function innermost(el, x, y) {
  const inner = shadowOf(el)?.elementFromPoint(x, y);
  return inner && inner !== el && holds(el, inner) ? innermost(inner, x, y) : el;
}

/** @param {Element} el @param {number} x @param {number} y @param {boolean} withOwn Whether el's own overflow counts. */
function clippedAt(el, x, y, withOwn) {
  for (const ancestor of lineage(el)) {
    const style = getComputedStyle(ancestor);
    const box = ancestor.getBoundingClientRect();
    const root = ancestor === document.documentElement || ancestor === rootOverflowSource();
    const outX = style.overflowX !== "visible" && (x < box.left || x > box.right);
    const outY = style.overflowY !== "visible" && (y < box.top || y > box.bottom);
    if (!root && (withOwn || ancestor !== el) && (outX || outY)) return `clipped by ${describe(ancestor)}`;
    if (style.position === "fixed") break;
  }
  return "";
}

/** @param {Element} el */
function shapedAway(el) {
  for (const ancestor of lineage(el)) {
    const style = getComputedStyle(ancestor);
    if (style.clipPath !== "none" || style.clip !== "auto") return `clipped by ${describe(ancestor)}`;
    if (style.maskImage !== "none") return `masked by ${describe(ancestor)}`;
    if (style.backfaceVisibility === "hidden") return `on the back of ${describe(ancestor)}`;
    if (style.textOverflow === "ellipsis" && ancestor.scrollWidth > ancestor.clientWidth) return `cut off by ${describe(ancestor)}`;
    if (style.filter.includes("opacity(0")) return `transparent: ${describe(ancestor)} has filter: ${style.filter}`;
  }
  return "";
}

/**
 * Why el does not show at a rectangle, or "" if no style or cover accounts for it.
 * @param {Element} el @param {Rect} rect @param {boolean} isText
 */
function explainAt(el, rect, isText) {
  const effects = effectsOn(el);
  if (effects.blurredBy) return `blurred by ${effects.blurredBy}`;
  const middle = (/** @type {number} */ from, /** @type {number} */ size, /** @type {number} */ max) =>
    inViewport(rect) ? (Math.max(from, 0) + Math.min(from + size, max)) / 2 : from + size / 2;
  const [x, y] = [middle(rect[0], rect[2], innerWidth), middle(rect[1], rect[3], innerHeight)];
  const clipped = clippedAt(el, x, y, isText);
  if (clipped) return clipped;
  if (!inViewport(rect)) return "outside the window, where a person cannot scroll to it";
  const cover = thoroughHitTest(el, x, y).covers[0];
  if (cover) return `covered by ${describe(cover)}`;
  return shapedAway(el) || (effects.opacity < 0.3 ? `transparent: its opacity is ${effects.opacity.toFixed(2)}` : "");
}

/**
 * The modal dialog or window-wide layer that el is seen behind, or "".
 * @param {Element} el @param {Rect} rect @param {Element[]} modals @param {boolean} dimmed Whether the pixels suggest a layer.
 */
function behind(el, [x, y, width, height], modals, dimmed) {
  const open = modals.filter((modal) => modal.isConnected && !new BoxPiece(modal).hidden() && inViewport(rectOf(modal.getBoundingClientRect())));
  const related = (/** @type {Element} */ modal) => holds(modal, el) || holds(el, modal);
  const blocking = open.filter((modal) => modal.matches(":modal"));
  if (blocking.length && !blocking.some(related) && ![...lineage(el)].some(inTopLayer)) return describe(blocking[0]);
  const wide = (/** @type {Element} */ cover) => {
    const box = cover.getBoundingClientRect();
    return (box.width >= innerWidth * 0.9 && box.height >= innerHeight * 0.9) || cover.matches(":modal");
  };
  const { present, covers } = (dimmed ? thoroughHitTest : hitTest)(el, x + width / 2, y + height / 2);
  const layer = present || open.length ? covers.find(wide) : null;
  return layer ? describe(open.find((modal) => !related(modal)) ?? layer) : "";
}
