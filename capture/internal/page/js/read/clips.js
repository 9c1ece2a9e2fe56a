// Which boxes cut off what is in them, and which ones scroll it.

/**
 * A box whose overflow is not visible, with the next such box around it. On each axis it shows, hides or scrolls what lies outside.
 * @typedef {{el: Element, box: DOMRect, x: Overflow, y: Overflow, outer: Clip | null}} Clip
 */
/** @typedef {"visible" | "hidden" | "scroll"} Overflow */

/** The clips of a document as it stands, each worked out once. */
class Clips {
  /** @type {Map<Element, Clip | null>} */ #ofContent = new Map();

  /** The nearest clip on what is inside an element. @param {Element | null} el @returns {Clip | null} */
  inside(el) {
    if (!el) return null;
    let clip = this.#ofContent.get(el);
    if (clip === undefined) this.#ofContent.set(el, (clip = this.#measure(el)));
    return clip;
  }

  /** The nearest clip on an element itself. One that is positioned escapes the boxes between it and its containing block. @param {Element} el */
  around(el) {
    const { position } = getComputedStyle(el);
    if (inTopLayer(el)) return null;
    if (position !== "absolute" && position !== "fixed") return this.inside(parentOf(el));
    const container = lineage(el).drop(1).find((e) => {
      const style = getComputedStyle(e);
      return style.transform !== "none" || /paint|layout|strict|content/.test(style.contain) || (position === "absolute" && style.position !== "static");
    });
    return this.inside(container ?? (position === "absolute" ? rootElement() : null));
  }

  /** @param {Element} el @returns {Clip | null} */
  #measure(el) {
    // A page often stops scrolling down while a dialog is open, so only its sides count as cutting.
    if (el === document.documentElement) {
      const box = new DOMRect(0, 0, canPan() ? innerWidth : rootScroller().clientWidth, innerHeight);
      return rootAxes()[0] ? null : { el: rootOverflowSource(), box, x: "hidden", y: "visible", outer: null };
    }
    const style = getComputedStyle(el);
    const outer = this.around(el);
    const isBox = !/^(inline|contents|table-row.*)$/.test(style.display) || el instanceof SVGSVGElement;
    if (style.overflow === "visible" || !isBox || el === rootOverflowSource()) return outer;
    /** @type {(value: string) => Overflow} */
    const overflow = (value) => (value === "visible" ? "visible" : /auto|scroll/.test(value) ? "scroll" : "hidden");
    return { el, box: el.getBoundingClientRect(), x: overflow(style.overflowX), y: overflow(style.overflowY), outer };
  }
}

/** The clips that hide what lies outside them on an axis. Those around a box that scrolls do not, since it can bring anything inside them. @param {Clip | null} clip @param {"x" | "y"} axis */
function* cuttingClips(clip, axis) {
  for (; clip && clip[axis] !== "scroll"; clip = clip.outer) if (clip[axis] === "hidden") yield clip;
}

/** The part of a rectangle that a person can see or scroll to. @param {DOMRect} rect @param {Clip | null} clip */
function uncutPart(rect, clip) {
  if (!clip) return rect;
  for (const { box } of cuttingClips(clip, "x")) rect = intersection(rect, new DOMRect(box.x, rect.y, box.width, rect.height));
  for (const { box } of cuttingClips(clip, "y")) rect = intersection(rect, new DOMRect(rect.x, box.y, rect.width, box.height));
  return rect;
}

/** The nearest box that has scrolled the middle of a rectangle out of view, or null. @param {DOMRect} rect @param {Clip | null} clip */
function scrolledOutOf(rect, clip) {
  const [x, y] = middleOf(rect);
  for (; clip; clip = clip.outer) if ((clip.x === "scroll" || clip.y === "scroll") && !hasPoint(clip.box, x, y)) return clip.el;
  return null;
}

/** @param {DOMRectReadOnly} rect @returns {Point} */
function middleOf(rect) {
  return [rect.x + rect.width / 2, rect.y + rect.height / 2];
}

/** @param {DOMRectReadOnly} rect @param {number} x @param {number} y */
function hasPoint(rect, x, y) {
  return x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
}
