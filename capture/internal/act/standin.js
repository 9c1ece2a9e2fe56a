/**
 * Finds what a person would click for a native checkbox or radio button that is hidden.
 * Returns null for any other element, and for a control that takes the click itself.
 * @param {HTMLInputElement} input
 * @returns {{element?: Element, x?: number, y?: number, obstacle?: string} | null}
 */
function standInFor(input) {
  if (input.localName !== "input" || !/^(checkbox|radio)$/.test(input.type)) return null;
  /** @param {Element} el */
  const shows = (el) => {
    const box = el.getBoundingClientRect();
    return box.width > 2 && box.height > 2 && box.right + scrollX > 0 && el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };
  /** @param {CSSStyleDeclaration} style */
  const isPainted = (style) => style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none" || style.boxShadow !== "none" || style.borderWidth !== "0px";
  /** @type {(el: Element) => boolean} */
  const draws = (el) =>
    el !== input &&
    el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    (el.matches("svg, img, canvas") ||
      isPainted(getComputedStyle(el)) ||
      ["::before", "::after"].some((pseudo) => getComputedStyle(el, pseudo).content !== "none") ||
      [...el.children].some(draws));
  /** A drawing is about as large as a switch, and belongs to no other control. @param {Element} el */
  const isDrawing = (el) => {
    const box = el.getBoundingClientRect();
    const controls = "a[href], button, input:not([type=hidden]), select, textarea, label";
    const foreign = [el, ...el.querySelectorAll(controls)].some((other) => other.matches(controls) && !other.contains(input));
    return box.width <= 120 && box.height <= 64 && !foreign && shows(el) && draws(el);
  };
  /** @param {Element} el @param {number} x @param {number} y */
  const hitAt = (el, x, y) => /** @type {Document} */ (el.getRootNode()).elementFromPoint(x, y);
  /** @param {Element} el */
  const bringIntoView = (el) => {
    el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return el.getBoundingClientRect();
  };

  const parent = input.parentElement ?? /** @type {ShadowRoot} */ (input.getRootNode()).host;
  const labels = [...(input.labels ?? [])].filter((label) => shows(label) && (label.innerText.trim() || draws(label)));
  const around = [input.nextElementSibling, input.previousElementSibling, parent, parent?.parentElement];
  const standIns = [...labels, ...around.flatMap((el) => (el && isDrawing(el) ? [el] : []))];
  const box = bringIntoView(input);
  const hit = box.width > 2 && box.height > 2 ? hitAt(input, box.x + box.width / 2, box.y + box.height / 2) : null;
  // A clear control may lie over a whole card or row, which is then its drawing.
  const overContent = () => !!parent && parent !== document.body && shows(parent) && getComputedStyle(input).position === "absolute" && box.width > 24;
  if (hit === input && (shows(input) || standIns.length || overContent())) return null;
  const ownCover = hit && standIns.find((el) => el.contains(hit));
  // Playwright waits for a stranger's cover to go, and names it if it stays.
  if (shows(input) && (!standIns.length || (hit && !ownCover && !hit.contains(input)))) return null;
  if (!standIns.length) return { obstacle: "visible" };
  if (input.matches(":disabled")) return { obstacle: "enabled" };

  // A label may hold a link, as in "I accept the terms", and a click there would follow it.
  const element = labels[0] ?? (ownCover || standIns[0]);
  const outer = bringIntoView(element);
  for (const line of element.getClientRects()) {
    for (const x of [Math.min(8, line.width / 2), line.width / 2, line.width - 4].map((dx) => line.x + dx)) {
      const y = line.y + line.height / 2;
      const at = hitAt(element, x, y);
      if (at && element.contains(at) && !element.contains(at.closest("a[href], button"))) {
        return { element, x: Math.round(x - outer.x - element.clientLeft), y: Math.round(y - outer.y - element.clientTop) };
      }
    }
  }
  return { element };
}
