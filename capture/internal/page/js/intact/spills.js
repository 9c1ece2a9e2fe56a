// Text that runs out of the control or the box that is drawn around it.

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* spilledTexts(inspection) {
  /** @type {Map<Element, {el: Element, box: DOMRect} | null>} */
  const enclosures = new Map();
  /** The nearest box that is drawn around an element's text, unless the text is placed apart from it or is scrolled inside it. @param {Element | null} el @returns {{el: Element, box: DOMRect} | null} */
  const enclosureOf = (el) => {
    if (!(el instanceof HTMLElement) || el === document.body || el === document.documentElement) return null;
    if (!enclosures.has(el)) {
      const style = getComputedStyle(el);
      const encloses = !/^(inline|contents|table-row.*)$/.test(style.display) && hasEdge(el, style);
      const ends = style.overflow !== "visible" || (!encloses && isDisplaced(style));
      enclosures.set(el, ends ? null : encloses ? { el, box: el.getBoundingClientRect() } : enclosureOf(parentOf(el)));
    }
    return enclosures.get(el) ?? null;
  };
  for (const line of inspection.lines) {
    const around = line.shown.width * line.shown.height > 0 && enclosureOf(line.el);
    if (!around || !spillsFrom(line.shown, around, line.size) || !inspection.includes(line.el)) continue;
    if (inspection.isLate()) return;
    const glyphs = glyphsOf(line).filter(({ rect }) => hasPoint(line.shown, ...middleOf(rect)));
    const outside = glyphs.filter(({ rect }) => spillsFrom(rect, around, line.size));
    // Text that lies wholly beside a shape is its caption, as that of a step's circle is.
    const startsInside = overlap(rangeOf(around.el).getBoundingClientRect(), around.box) > 0.2;
    if (!outside.length || !startsInside || isTurned(line.el) || isOnTheMove(line.el)) continue;
    yield {
      element: around.el,
      piece: pieceOfGlyphs(line.node, outside.slice(0, 30)),
      message: `${excerptOf(line.node.data)} spills out of ${describe(around.el)}`,
      confirm: () => showsAnyGlyph(line.node, outside.slice(0, 30)) || showsAnyGlyph(line.node, glyphs),
    };
  }
}

/** Whether a person sees where a box ends: it has a border all round, or a ground that differs from the one behind it. @param {Element} el @param {CSSStyleDeclaration} style */
function hasEdge(el, style) {
  if (style.visibility !== "visible") return false;
  if (BOX_SIDES.every((side) => hasBorder(style, side))) return true;
  if (alphaOf(style.backgroundColor) < 0.05) return style.backgroundImage.includes("gradient") && el.matches(LABELLED);
  const behind = lineage(el).drop(1).map((e) => getComputedStyle(e).backgroundColor).find((colour) => alphaOf(colour) > 0);
  return style.backgroundColor !== (behind ?? "rgb(255, 255, 255)");
}

/** Whether a style puts a box somewhere other than its place in the flow, as that of a badge or of a floating label does. @param {CSSStyleDeclaration} style */
function isDisplaced(style) {
  const shifted = style.position === "relative" && (parseFloat(style.top) || parseFloat(style.left));
  const pulled = BOX_SIDES.some((side) => parseFloat(style.getPropertyValue(`margin-${side}`)) < -4);
  return Boolean(shifted) || pulled || /absolute|fixed/.test(style.position) || style.transform !== "none" || style.translate !== "none" || parseFloat(style.textIndent) < -4;
}

/** A box as tall as the window is a column of the page, whose ground may simply end before its content does. @param {DOMRect} rect @param {{el: Element, box: DOMRect}} around @param {number} size */
function spillsFrom(rect, { box }, size) {
  const sideways = Math.max(box.left - rect.left, rect.right - box.right) > Math.max(4, size * 0.4);
  const [, y] = middleOf(rect);
  return Math.min(box.width, box.height) >= 8 && (sideways || (box.height < innerHeight * 0.6 && (y < box.top || y > box.bottom)));
}
