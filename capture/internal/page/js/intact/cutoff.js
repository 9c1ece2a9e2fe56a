// Text that a box cuts off, with no sign that there is more and no way to get to it.

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* cutOffTexts(inspection) {
  /** The latest line of which a part shows. @type {TextLine | undefined} */
  let previous;
  for (const line of inspection.lines) {
    const shows = line.shown.width >= line.size / 2 && line.shown.height >= line.size / 4;
    // A box may also end cleanly between two lines, so that a sentence just stops.
    const lastShown = shows ? line : previous && previous.node === line.node ? previous : undefined;
    previous = shows ? line : undefined;
    const cut = lastShown && cutOf(line);
    if (!cut || !inspection.includes(line.el)) continue;
    if (inspection.isLate()) return;
    const suspect = !isMeantToCut(cut.clip.el, line, cut.axis) && cutOffLine(line, lastShown, cut.clip, cut.axis);
    if (suspect) yield suspect;
  }
  yield* cutOffButtons(inspection);
}

/** The clip that takes more from a line than the room around its letters. @param {TextLine} line @returns {{clip: Clip, axis: "x" | "y"} | undefined} */
function cutOf({ rect, shown, size, clip }) {
  if (shown === rect) return undefined;
  const below = cuttingClips(clip, "y").find(({ box }) => Math.max(box.top - rect.top, rect.bottom - box.bottom) > rect.height * 0.38);
  const beside = cuttingClips(clip, "x").find(({ box }) => Math.max(box.left - rect.left, rect.right - box.right) > size * 0.6);
  return below ? { clip: below, axis: "y" } : beside && { clip: beside, axis: "x" };
}

/** @param {TextLine} line @param {TextLine} lastShown @param {Clip} clip @param {"x" | "y"} axis @returns {Suspect | undefined} */
function cutOffLine(line, lastShown, { el, box }, axis) {
  const isLost = (/** @type {Glyph} */ { rect }) => axis === "y" || rect.x + rect.width / 2 < box.left || rect.x + rect.width / 2 > box.right;
  const glyphs = glyphsOf(line);
  const left = (line === lastShown ? glyphs : glyphsOf(lastShown)).filter(({ rect }) => intersection(rect, lastShown.shown).width > rect.width / 2);
  if (!left.length || !glyphs.some(isLost)) return undefined;
  const atTheCut = axis === "x" && isLost(glyphs[0]) ? left.slice(0, 20) : left.slice(-20);
  const piece = pieceOfGlyphs(line.node, atTheCut);
  // The middle of a line that is cut through may be in the part that is lost.
  const height = (middleOf(lastShown.shown)[1] - lastShown.rect.top) / lastShown.rect.height;
  return { element: line.el, piece, message: `${excerptOf(line.node.data)} is cut off by ${describe(el)}`, confirm: () => showsAnyGlyph(line.node, atTheCut, height) };
}

/** @param {Element} cutter @param {TextLine} line @param {"x" | "y"} axis */
function isMeantToCut(cutter, { el }, axis) {
  const between = [...lineage(el)];
  between.length = Math.max(0, between.indexOf(cutter));
  const marked = axis === "x" ? endsInEllipsis(cutter, between) : [...between, cutter].some((e) => getComputedStyle(e).webkitLineClamp !== "none") || canBeUnfolded(cutter);
  return marked || fadesOut(cutter) || isMovedByScript(cutter, between, axis) || isTurned(el) || isOnTheMove(el);
}

/** An ellipsis is drawn only for a box's own lines: not for those of a block inside it, and not by a flex or grid container. @param {Element} cutter @param {Element[]} between */
function endsInEllipsis(cutter, between) {
  const { textOverflow, display } = getComputedStyle(cutter);
  const outermost = between.findLast((el) => getComputedStyle(el).display !== "contents");
  return textOverflow !== "clip" && !/flex|grid/.test(display) && (!outermost || getComputedStyle(outermost).display.startsWith("inline"));
}

/** @param {Element} cutter */
function fadesOut(cutter) {
  const near = [cutter, parentOf(cutter), cutter.lastElementChild, cutter.nextElementSibling].filter((el) => el !== null);
  return near.some((el) => ["", "::before", "::after"].some((pseudo) => {
    const { maskImage, backgroundImage, position, content } = getComputedStyle(el, pseudo);
    return maskImage !== "none" || (position === "absolute" && (backgroundImage.includes("gradient") || /…|\.\.\./.test(content)));
  }));
}

/** Whether a control such as "Show more" goes with a box. @param {Element} cutter */
function canBeUnfolded(cutter) {
  const near = [cutter, cutter.previousElementSibling, cutter.nextElementSibling, parentOf(cutter)?.nextElementSibling ?? null];
  const unfolds = (/** @type {Element} */ el) => el.matches(LABELLED) && (el.matches("[aria-expanded=false]:not([aria-haspopup])") || /\b(more|expand|(show|see|view) all|continue reading)\b/i.test(el.textContent));
  return near.some((el) => elementsUnder(el).take(200).some(unfolds));
}

/**
 * Whether a box is a window onto something that a script moves: a carousel, a strip of tabs, a map, or a panel with scroll bars of its own making.
 * @param {Element} cutter @param {Element[]} between @param {"x" | "y"} axis
 */
function isMovedByScript(cutter, between, axis) {
  if (cutter === rootOverflowSource()) return between.some((el) => getComputedStyle(el).transform !== "none");
  const named = (/** @type {Element} */ el) => el.matches("[role=tablist], [role=grid], [role=treegrid], [role=scrollbar], [aria-roledescription], [class*=scroll i], [class*=carousel i]");
  const moved = (/** @type {Element} */ el) => getComputedStyle(el).transform !== "none" || getComputedStyle(el).willChange.includes("transform");
  const isSlide = (/** @type {Element} */ el) => {
    const [box, twin] = [el.getBoundingClientRect(), el.previousElementSibling?.getBoundingClientRect()];
    const alike = twin && Math.abs(twin.width - box.width) < 2 && twin.top === box.top && twin.left !== box.left;
    return axis === "x" && alike && box.width > cutter.clientWidth / 5 && getComputedStyle(el).display !== "table-cell";
  };
  return cutter.scrollLeft !== 0 || cutter.scrollTop !== 0 || [cutter, ...childElementsOf(cutter), ...between].some(named) || cutter.closest("[role=grid], [role=treegrid]") !== null || between.some((el) => moved(el) || isSlide(el));
}

/** The label of an <input> button has no lines to measure. @param {Inspection} inspection @returns {Generator<Suspect>} */
function* cutOffButtons(inspection) {
  for (const el of inspection.select("input:is([type=submit], [type=button], [type=reset])")) {
    const [style, label] = [getComputedStyle(el), controlText(el)?.text ?? ""];
    if (style.textOverflow !== "clip" || parseFloat(style.textIndent) || hiddenBy(el) || textConcealment(el, style, label)) continue;
    useFontOf(style);
    const size = parseFloat(style.fontSize);
    const width = (fontPen.measureText(shownCase(label, style, false)).width * size) / FONT_SIZE;
    if (style.whiteSpace === "pre" && !label.includes("\n") && width > el.clientWidth + size * 0.6) {
      yield { element: el, piece: new BoxPiece(el), message: `${excerptOf(label)} is cut off by ${describe(el)}`, confirm: () => showsElement(el) };
    }
  }
}
