// What an element holds: its value, state, attribute or style.

/** @typedef {{value?: string, label?: string, lacks?: string, off?: boolean, secret?: boolean}} Held */

const CONTROLS = "input, textarea, select, button, [contenteditable]:not([contenteditable=false])";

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
    return { value: el.value, secret: holdsPassword(el) };
  }
  if (el instanceof HTMLTextAreaElement || el instanceof HTMLOutputElement) return { value: el.value };
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return { value: String(el.value) };
  // Editors keep a typed space as a no-break space, and end on a line break that nobody typed.
  if (el instanceof HTMLElement && el.isContentEditable) return { value: el.innerText.replaceAll("\u00A0", " ").replace(/\n$/, "") };
  const now = el.getAttribute("aria-valuenow");
  return now === null ? { lacks: "is not a control that holds a value" } : { value: now };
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
    return el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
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
  const value = STATES[state](controlOf(target)) ?? STATES[state](target);
  return value === null ? { lacks: `cannot be ${state}` } : { value: String(value) };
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

/** @typedef {{type: string, is?: string, attribute?: string, property?: string, equals?: string}} Question */

/** @param {Element} el @param {Question} question @returns {Held} */
function heldBy(el, { type, is = "", attribute = "", property = "", equals }) {
  if (type === "value") return valueOf(el);
  if (type === "state") return stateOf(el, is);
  if (type === "style") return styleOf(el, property, equals);
  if (type !== "attribute") return {};
  return { value: el.getAttribute(attribute) ?? undefined, secret: attribute === "value" && holdsPassword(el) };
}
