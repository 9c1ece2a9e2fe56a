// Controls that something lies over, wherever the page is scrolled.

/** The controls that PRESSABLE leaves out. A frame counts as one, since its own document cannot tell what lies over it. */
const COVERABLE = "[role=checkbox], [role=radio], [role=switch], [role=tab], [role=combobox], [role^=menuitem], iframe";

/** What opens over the page, and is closed again. */
const POPUPS = "dialog, [popover], [aria-modal=true], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]";

/** @param {Inspection} inspection @returns {Suspect[]} */
function coveredControls(inspection) {
  const controls = usableControls(inspection);
  /** @type {Suspect[]} */
  const suspects = [];
  /** Whether each layer that covers something is a popup. @type {Map<Element, boolean>} */
  const popups = new Map();
  /** Once a layer is known to lie over the whole window, one control under it stands for all that scroll with the page. */
  let blanketed = false;
  scrollUnnoticed(() => {
    for (const el of controls) {
      if (inspection.isLate()) break;
      const cover = (!blanketed || effectsOn(el).floating) && !isPlainlyFree(el) && coverEverywhere(el);
      if (!cover || belongsToControl(cover, el)) continue;
      const layer = branchOf(cover, el);
      if (isStackedUnder(branchOf(el, cover), layer)) continue;
      blanketed ||= fillsWindow(cover) && getComputedStyle(cover).position === "fixed";
      if (!popups.has(layer)) popups.set(layer, isPopup(cover, layer, controls));
      if (popups.get(layer) || inspection.isIgnored(cover)) continue;
      const name = el instanceof HTMLIFrameElement ? "" : (controlText(el)?.text ?? el.textContent).trim();
      suspects.push({ element: el, piece: new BoxPiece(el), message: `${name ? excerptOf(name) : describe(el)} is covered by ${describe(cover)} wherever one scrolls` });
    }
  });
  return suspects;
}

/** The controls that are drawn, and that the page has not put out of use. @param {Inspection} inspection */
function usableControls(inspection) {
  const modals = inspection.scan.modals.filter((modal) => modal.matches(":modal"));
  return inspection.select(`${PRESSABLE}, ${COVERABLE}`).filter((el) => {
    if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || el.matches(":disabled, [aria-disabled=true]") || el.closest("[inert], [aria-hidden=true]")) return false;
    const { width, height } = uncutPart(el.getBoundingClientRect(), inspection.clips.around(el));
    return Math.min(width, height) >= 6 && (!modals.length || modals.some((modal) => holds(modal, el)));
  });
}

/** The quick test that nearly every control passes: a click on its middle reaches it. @param {Element} el */
function isPlainlyFree(el) {
  /** @type {() => Point} */
  const middle = () => middleOf(el.getClientRects()[0] ?? new DOMRect());
  if (!inViewport([...middle(), 0, 0])) reveal(el, () => [...middle(), 0, 0], 0.06, false);
  const hit = /** @type {Document | ShadowRoot} */ (el.getRootNode()).elementFromPoint(...middle());
  return hit !== null && holds(el, hit);
}

/** What takes a control's clicks at every height in the window, if anything does. It leaves the control in the middle. @param {Element} el */
function coverEverywhere(el) {
  if (isField(el) ? isTuckedAway(el) : hiddenBy(el)) return undefined;
  /** @type {Element | undefined} */
  let cover;
  for (const height of [0.5, 0.02, 0.98, 0.5]) {
    bringIntoView(new BoxPiece(el), height);
    if (clickPoints(el).points.length) return undefined;
    cover = topmostOver(el) ?? cover;
  }
  return cover;
}

/** What is on top where a click would otherwise reach an element. One that is inert or ignores the pointer has no such place. @param {Element} el */
function topmostOver(el) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const point = aimsAt(el).find(([x, y]) => root.elementsFromPoint(x, y).some((hit) => holds(el, hit)));
  return point && innermost(root.elementsFromPoint(...point)[0], ...point);
}

/** The outermost element at or above el that does not also hold other. @param {Element} el @param {Element} other */
function branchOf(el, other) {
  return [...lineage(el)].findLast((e) => !holds(e, other)) ?? el;
}

/** Whether a cover is a part of the same widget: the face that a library draws on a field, or a link that is stretched over its card. @param {Element} cover @param {Element} el */
function belongsToControl(cover, el) {
  if (holds(cover, el)) return !fillsWindow(cover);
  if (isField(el) && drawingOf(el) !== el && holds(drawingOf(el), cover)) return true;
  const taker = pressedWith(cover);
  const sameLink = taker instanceof HTMLAnchorElement && el instanceof HTMLAnchorElement && taker.href === el.href;
  const stretched = taker.matches(PRESSABLE) && overlap(taker.getBoundingClientRect(), el.getBoundingClientRect()) === 0;
  const wrapper = parentOf(branchOf(cover, el));
  const snug = isField(el) && wrapper !== null && overlap(wrapper.getBoundingClientRect(), el.getBoundingClientRect(), true) > 0.5;
  return sameLink || stretched || (!paints(cover) && (snug || taker.matches(PRESSABLE)));
}

/** Whether a cover is, or is the backdrop of, something that a person opened or can close. @param {Element} cover @param {Element} layer @param {Element[]} controls */
function isPopup(cover, layer, controls) {
  const shown = (/** @type {Element} */ el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const parts = [...lineage(cover)].filter((el) => holds(layer, el));
  const floating = parts.filter((el) => /absolute|fixed/.test(getComputedStyle(el).position));
  const announced = (/** @type {Element} */ el) => el.matches(POPUPS) && shown(el) && (!el.matches("[role=alert], [role=status]") || !fillsWindow(cover));
  if (parts.some(announced) || floating.some((el) => elementsUnder(el).take(300).some(announced) || isOpenedByControl(el))) return true;
  if (floating.some(fillsWindow)) return hasPanelOver(cover, controls);
  // A card that floats on a shadow is a menu or a toast. A bar from edge to edge is a part of the page.
  return floating.some((el) => getComputedStyle(el).boxShadow !== "none" && el.getBoundingClientRect().width < innerWidth * 0.98);
}

/** @param {Element} el */
function isOpenedByControl(el) {
  const opener = "[aria-expanded=true], details[open], input:checked:is([type=checkbox])";
  const named = el.id && selectAll([document], `[aria-expanded=true][aria-controls~="${CSS.escape(el.id)}"]`).length > 0;
  const parent = parentOf(el);
  return Boolean(named) || parent?.matches(opener) || (parent ? childElementsOf(parent) : []).some((sibling) => sibling.matches(opener) || sibling === document.activeElement);
}

/** Whether a layer over the whole window has a dialog or a drawer on it. One that has none was left behind. @param {Element} cover @param {Element[]} controls */
function hasPanelOver(cover, controls) {
  const all = new Set([...controls, ...selectAll([document], `${PRESSABLE}, ${POPUPS}`)]);
  return all.values().some((el) => {
    const rect = el.getBoundingClientRect();
    if (!inViewport(rectOf(rect)) || el.matches("[role=alert], [role=status]") || !el.checkVisibility({ opacityProperty: true })) return false;
    const stack = /** @type {Document | ShadowRoot} */ (el.getRootNode()).elementsFromPoint(...middleOf(rect));
    return stack.length > 0 && holds(el, stack[0]) && (holds(cover, el) || stack.some((hit) => holds(hit, cover) && !holds(hit, el)));
  });
}

/** Whether a whole panel is put away under another: a slide under the current one, or a drawer under the page. @param {Element} panel @param {Element} layer */
function isStackedUnder(panel, layer) {
  const [own, other] = [panel.getBoundingClientRect(), layer.getBoundingClientRect()];
  const floats = (/** @type {Element} */ el) => /absolute|fixed/.test(getComputedStyle(el).position);
  const twins = panel.localName === layer.localName && [...panel.classList].some((name) => layer.classList.contains(name)) && overlap(own, other, true) > 0.8;
  return !panel.matches(PRESSABLE) && (twins || (floats(panel) && !floats(layer) && overlap(own, other) > 0.95));
}
