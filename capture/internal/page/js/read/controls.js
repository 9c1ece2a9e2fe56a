// What an element holds: its value, state, attribute or style.

/** @typedef {{value?: string, label?: string, lacks?: string, off?: boolean, numeric?: boolean, secret?: boolean, flaw?: Flaw, custom?: boolean}} Held */

const CONTROLS = "input, textarea, select, button, [contenteditable]:not([contenteditable=false])";

const ARIA_CONTROLS = "[role=checkbox], [role=radio], [role=switch], [role=combobox], [role=slider], [role=spinbutton], [role=textbox], [role=tab]";

/** The control that el is, labels, or wraps as a web component. @param {Element} el @returns {Element} */
function controlOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return controlOf(el.control);
  if (el.matches(CONTROLS) || !(shadowOf(el) || el.localName.includes("-"))) return el;
  const inside = [...elementsUnder(el)].filter((inner) => inner.matches(CONTROLS));
  const fields = inside.filter((inner) => !(inner instanceof HTMLButtonElement));
  const shown = fields.filter((inner) => inner.checkVisibility());
  const checked = fields.filter((inner) => inner.matches("[type=radio]:checked"));
  return [fields, shown, checked, inside].find((list) => list.length === 1)?.[0] ?? el;
}

/** The one element inside a web component that has the role of a control, if there is just one. @param {Element} el */
function ariaControlInside(el) {
  const inside = shadowOf(el) ? [...elementsUnder(el).drop(1).take(200)].filter((inner) => inner.matches(ARIA_CONTROLS)) : [];
  return inside.length === 1 ? inside[0] : el;
}

/** The words that show in an element, but for its labels, its icons and a faint placeholder. @param {Element} el */
function wordsShownIn(el) {
  const words = (textsUnder(el) ?? []).filter((text) => {
    const holder = /** @type {Element} */ (parentOf(text));
    const style = getComputedStyle(holder);
    const within = lineage(text).toArray().filter((e) => e !== el && holds(el, e));
    const placeholder = within.some((e) => e.hasAttribute("data-placeholder") || (/placeholder/i.test(`${e.getAttribute("class")} ${e.id}`) && isFaint(style.color)));
    return !placeholder && !within.some((e) => e.matches("label, legend, button, [role=listbox], [class*=label]:not([class*=select])")) && !hiddenBy(text) && !textConcealment(holder, style, text.data);
  });
  return el.hasAttribute("data-placeholder") ? "" : words.map((text) => text.data).join(" ").replace(/[\s\u200B]+/g, " ").trim();
}

/** Whether a colour is a middling grey or half clear, as that of a placeholder is on any ground. @param {string} colour */
function isFaint(colour) {
  const [red = 0] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  return alphaOf(colour) < 0.6 || (red >= 112 && red <= 204);
}

/** The value of a control that is made with ARIA, or undefined if el is none. @param {Element} el @returns {Held | undefined} */
function ariaValueOf(el) {
  const now = el.getAttribute("aria-valuenow");
  if (now !== null) return { value: now, numeric: true, label: el.getAttribute("aria-valuetext") ?? undefined };
  if (el.matches("[role=combobox], [role=textbox], [role=searchbox], [role=spinbutton], [aria-haspopup=listbox]")) return { value: wordsShownIn(el) };
  if (!el.matches("[role=listbox], [role=radiogroup]")) return undefined;
  const chosen = [...elementsUnder(el)].filter((inner) => inner.matches("[role=option][aria-selected=true], [role=radio][aria-checked=true], input:checked"));
  return { value: chosen.map((option) => option.getAttribute("value") ?? option.getAttribute("aria-label") ?? wordsShownIn(option)).join(",") };
}

/** @param {Element} target @returns {Held} */
function valueOf(target) {
  const el = controlOf(target);
  if (el instanceof HTMLSelectElement) {
    const chosen = [...el.selectedOptions];
    return { value: chosen.map((o) => o.value).join(","), label: chosen.map((o) => o.label).join(",") };
  }
  if (el instanceof HTMLInputElement) {
    if (el.type === "checkbox" || el.type === "radio") return el.checked ? { value: el.value } : { value: "", off: true };
    if (el.type === "file") return { value: [...(el.files ?? [])].map((file) => file.name).join(",") };
    // A chooser's own input is often only for searching, and the choice is shown beside it.
    if (el.value === "" && isChooser(el)) return { value: wordsShownIn(drawingOf(el)) };
    return { value: el.value, secret: holdsPassword(el), numeric: el.type === "number" || el.type === "range" };
  }
  if (el instanceof HTMLTextAreaElement || el instanceof HTMLOutputElement) return { value: el.value };
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return { value: String(el.value), numeric: true };
  // Editors keep a typed space as a no-break space, and end on a line break that nobody typed.
  if (el instanceof HTMLElement && el.isContentEditable) return { value: el.innerText.replaceAll("\u00A0", " ").replace(/\n$/, "") };
  const held = ariaValueOf(el) ?? ariaValueOf(ariaControlInside(el)) ?? { lacks: "is not a control that holds a value" };
  return { ...held, custom: isCustom(el) };
}

/** A custom element keeps its value and its states where only the engine can read them. @param {Element} el */
function isCustom(el) {
  return el.localName.includes("-");
}

/** Why an element that is enabled looks as if it were not, or "". @param {Element} el */
function looksDisabled(el) {
  const style = getComputedStyle(el);
  const parent = parentOf(el);
  const marked = [...el.classList].find((name) => /^([a-z\d]+[-_]+)*(?<!not?[-_])disabled$/i.test(name));
  if (marked) return `it has the class "${marked}"`;
  if (el.matches("[disabled]:not([disabled=false]), [data-disabled]:not([data-disabled=false])")) return "it has a disabled attribute that the browser ignores there";
  if (style.cursor === "not-allowed") return "the pointer over it says not allowed";
  if (el.closest("[inert]")) return "it is inert";
  return style.pointerEvents === "none" && !isField(el) && parent && getComputedStyle(parent).pointerEvents !== "none" ? "it ignores the pointer" : "";
}

/** @param {Element} el */
function isEnabled(el) {
  return !el.matches(":disabled") && ![...lineage(el)].some((e) => e.getAttribute("aria-disabled") === "true");
}

/** @param {Element} el */
function hasFocus(el) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return root.activeElement === el && (window === top || document.hasFocus());
}

/**
 * Each state as an element has it, or null if it cannot have it.
 * @type {Record<string, (el: Element) => boolean | string | null>}
 */
const STATES = {
  checked: (el) => {
    if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.type === "checkbox" && el.indeterminate ? "mixed" : el.checked;
    return el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed") ?? (el.matches("[role=checkbox], [role=radio], [role=switch]") ? false : null);
  },
  enabled: isEnabled,
  editable: (el) => {
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return isEnabled(el) && !el.readOnly;
    if (el instanceof HTMLSelectElement) return isEnabled(el);
    return el instanceof HTMLElement && el.isContentEditable && isEnabled(el) && el.getAttribute("aria-readonly") !== "true";
  },
  focused: hasFocus,
  selected: (el) => {
    if (el instanceof HTMLOptionElement) return el.selected;
    return el.getAttribute("aria-selected") ?? (el.matches("[role=tab], [role=option], [role=row], [role=treeitem]") ? false : null);
  },
  expanded: (el) => {
    const details = el.localName === "summary" ? el.parentElement : el;
    return details instanceof HTMLDetailsElement ? details.open : el.getAttribute("aria-expanded");
  },
};

/** @param {Element} target @param {string} state @returns {Held} */
function stateOf(target, state) {
  const control = controlOf(target);
  const custom = control === target && isCustom(target) && state !== "focused";
  const value = STATES[state](control) ?? STATES[state](target) ?? STATES[state](ariaControlInside(target));
  if (value === null) return { lacks: `cannot be ${state}`, custom };
  const looks = value === true && /^(enabled|editable)$/.test(state) && (looksDisabled(target) || looksDisabled(control));
  const flaw = looks ? { kind: "looks-disabled", message: `nothing disables ${describe(target)}, but ${looks}` } : undefined;
  return { value: String(value), flaw, custom: custom && state === "enabled" && value === true };
}

/**
 * A computed property. Label is the expected value as the browser would write
 * it, so that #f00 can equal rgb(255, 0, 0).
 * @param {Element} el @param {string} property @param {string | undefined} expected @returns {Held}
 */
function styleOf(el, property, expected) {
  const name = property.startsWith("--") ? property : property.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`);
  const value = getComputedStyle(el).getPropertyValue(name);
  if (value === "") return { lacks: `has no CSS property ${name}` };
  const colour = expected !== undefined && CSS.supports("color", value) ? canonicalColour(expected) : null;
  return { value, label: colour !== null && colour === canonicalColour(value) ? expected : undefined };
}

/** @param {string} text */
function canonicalColour(text) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  // What the canvas cannot read leaves the colour as it was, so two starts end differently.
  const [a, b] = ["#000", "#fff"].map((start) => {
    pen.fillStyle = start;
    pen.fillStyle = text;
    return pen.fillStyle;
  });
  return a === b && !/currentcolor/i.test(text) ? a : null;
}

/** @typedef {{type: string, is?: string, attribute?: string, property?: string, equals?: string, asDrawn?: boolean, named?: boolean, measured?: boolean}} Question */

/** @param {Element} el @param {Question} question @returns {Held} */
function heldBy(el, { type, is = "", attribute = "", property = "", equals }) {
  if (type === "value") return valueOf(el);
  if (type === "state") return is === "clickable" ? stateOf(pressedWith(el), "enabled") : stateOf(el, is);
  if (type === "style") return styleOf(el, property, equals);
  if (type !== "attribute") return {};
  return { value: el.getAttribute(attribute) ?? undefined, secret: attribute === "value" && holdsPassword(el) };
}
