// A control is more than its <input>. Libraries hide the native control, or strip its
// border, and draw it with a wrapper, a sibling or its label. We call that element its drawing.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const FIELDS = "input:not([type=hidden]), select, textarea";

/** @param {Element} el @returns {el is Field} */
function isField(el) {
  return el.matches(FIELDS);
}

const BOX_SIDES = ["top", "right", "bottom", "left"];

/** @param {CSSStyleDeclaration} style @param {string} side */
function hasBorder(style, side) {
  return parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 && alphaOf(style.getPropertyValue(`border-${side}-color`)) > 0;
}

/** Whether a box has a border or a ground. @param {CSSStyleDeclaration} style */
function paintsWithin(style) {
  return BOX_SIDES.some((side) => hasBorder(style, side)) || alphaOf(style.backgroundColor) > 0 || style.backgroundImage !== "none";
}

/** Whether a box has a border, a ground or a shadow. @param {CSSStyleDeclaration} style */
function hasShape(style) {
  return paintsWithin(style) || style.boxShadow !== "none";
}

/** Whether el draws something other than its text. @param {Element} el */
function drawsShape(el) {
  if (el.matches(FIELDS) || !el.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (el.matches("svg, img") || hasShape(getComputedStyle(el))) return true;
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    // One character that is no letter and no mark of a required field is an icon.
    return style.content !== "none" && style.display !== "none" && (hasShape(style) || /^"[^\p{L}\p{N}\s*:]"$/u.test(style.content));
  });
}

/** Whether a style of the field's own, or of a box that only it is in, keeps it from showing. @param {Field} field */
function isTuckedAway(field) {
  const style = getComputedStyle(field);
  const box = field.getBoundingClientRect();
  const holder = parentOf(field)?.getBoundingClientRect() ?? box;
  const squeezed = Math.min(holder.width, holder.height) <= 3 && getComputedStyle(parentOf(field) ?? field).overflow !== "visible";
  return squeezed || hiddenBy(field) !== null || style.visibility !== "visible" || box.width <= 2 || box.height <= 2 || box.right < 0 || style.clipPath !== "none" || parseInt(style.zIndex) < 0;
}

/** The nearest few ancestors of a field that hold no other one. A wrapper for several is a form or a row. @param {Field} field */
function* wrappersOf(field) {
  for (const el of lineage(field).drop(1).take(5)) {
    const others = elementsUnder(el).take(200).some((other) => other !== field && isField(other) && !other.matches("[aria-hidden=true], [tabindex='-1']") && other.checkVisibility());
    if (others || el === document.body || el instanceof HTMLFormElement) return;
    yield el;
  }
}

/** @param {Element} root */
function holdsShape(root) {
  return elementsUnder(root).take(60).some(drawsShape);
}

/** The box, knob or button that stands for a hidden checkbox, radio button, slider or file input. @param {HTMLInputElement} input */
function drawingOfToggle(input) {
  const own = input.getBoundingClientRect();
  for (const wrapper of wrappersOf(input)) {
    const box = wrapper.getBoundingClientRect();
    const snug = box.width <= Math.max(own.width + 24, 80) && box.height <= Math.max(own.height + 24, 48);
    if (snug && holdsShape(wrapper)) return wrapper;
  }
  const parent = parentOf(input);
  const inHiddenPart = parent !== null && hiddenBy(parent) !== null;
  for (const label of input.labels ?? []) {
    if (inHiddenPart && !holds(label, input)) continue;
    const style = getComputedStyle(label);
    const drawn = elementsUnder(label).take(60).find(drawsShape);
    // A segment of a switch may be only words, with room around them to click on.
    if (drawn || (style.cursor === "pointer" && elementsUnder(label).take(5).some((el) => parseFloat(getComputedStyle(el).paddingRight) >= 6))) return drawn ?? label;
  }
  // A sibling may be drawn right where a clear input lies.
  const beside = [input.nextElementSibling, input.previousElementSibling].filter((el) => el !== null);
  return inHiddenPart ? undefined : beside.find((el) => overlap(own, el.getBoundingClientRect()) > 0.3 && holdsShape(el));
}

/** The frame or underline that a wrapper draws for a field that has none. @param {Field} field */
function drawingOfField(field) {
  const own = field.getBoundingClientRect();
  for (const wrapper of wrappersOf(field)) {
    const box = wrapper.getBoundingClientRect();
    if (box.height > Math.max(own.height, 24) + 48) return undefined;
    const framing = (/** @type {Element} */ el) => el.getBoundingClientRect().width >= box.width * 0.7 && drawsShape(el);
    if (box.width >= 24 && elementsUnder(wrapper).take(60).some(framing)) return wrapper;
  }
  return undefined;
}

/** Whether a field opens a list to choose from. @param {Element} el */
function isChooser(el) {
  return el.matches("select, [role=combobox], [aria-haspopup=listbox]");
}

/** The element by which a person sees el: its drawing, or else el itself. @param {Element} el @returns {Element} */
function drawingOf(el) {
  if (!isField(el)) return el;
  const style = getComputedStyle(el);
  const tucked = isTuckedAway(el);
  const bare = !hasShape(style) || (style.borderStyle === "none" && style.boxShadow === "none");
  if (el instanceof HTMLInputElement && /^(checkbox|radio|range|file|color)$/.test(el.type)) {
    const unpainted = style.appearance === "none" && !hasShape(style) && el.type !== "range" && el.type !== "file";
    return (tucked || unpainted ? drawingOfToggle(el) : null) ?? el;
  }
  if (!tucked) return (bare ? drawingOfField(el) : null) ?? el;
  // A text field that is hidden is not there for a person, whatever is around it. A chooser is used through its drawing.
  if (!isChooser(el) || hiddenBy(parentOf(el) ?? el)?.final) return el;
  const replacement = el.nextElementSibling;
  if (replacement && elementsUnder(replacement).take(20).some((inner) => inner.matches("[role=combobox], [aria-haspopup]"))) return replacement;
  return (style.display !== "none" ? drawingOfField(el) : null) ?? el;
}

/** Why a person may take a clear checkbox or radio button for shown, although nothing draws it. @param {Element} el */
function doubtAboutToggle(el) {
  const clear = el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type) && el.checkVisibility({ visibilityProperty: true });
  const labelled = clear && [...(el.labels ?? [])].some((label) => label.innerText.trim() !== "" && !hiddenBy(label) && inViewport(rectOf(label.getBoundingClientRect())));
  return labelled && isTuckedAway(el) ? `${describe(el)} does not show, but its label does, and a click on that works it` : undefined;
}
