// Text that has no text node: generated content and the labels of controls.

/** The text of generated content that holds a counter or a quote, as laid out. @type {WeakMap<Element, Record<string, string>>} */
let laidOut = new WeakMap();

/** @param {Element} el @param {string} pseudo @param {string} text */
function addLaidOut(el, pseudo, text) {
  laidOut.set(el, { ...laidOut.get(el), [pseudo]: text });
}

/** Stands for a counter or a quote whose text is not known. */
const UNKNOWN = "\uFFFC";

/**
 * The text of a ::before or ::after. It has UNKNOWN where only the layout knows it, and has not told.
 * @param {Element} el @param {string} pseudo @param {string} content Its computed content.
 */
function generatedText(el, pseudo, content) {
  let text = "";
  const token = /"((?:[^"\\]|\\.)*)"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|[\w-]+|\//gs;
  for (const [whole, string] of content.matchAll(token)) {
    if (whole === "/") break; // what follows is for screen readers
    if (/^(counter|open-quote|close-quote)/.test(whole)) {
      const known = laidOut.get(el)?.[pseudo];
      if (known !== undefined) return known;
      text += UNKNOWN;
    }
    // Firefox leaves attr() in the computed value.
    const [, attribute, fallback] = /^attr\(\s*([^\s,)]+)[^,)]*(?:,\s*"(.*)")?/s.exec(whole) ?? [];
    if (attribute) text += el.getAttribute(attribute) ?? fallback ?? "";
    text += (string ?? "").replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gis, (_, hex, literal) => literal ?? String.fromCodePoint(parseInt(hex, 16)));
  }
  return text.replace(/\p{Private_Use}/gu, " "); // icon fonts
}

/**
 * The text that a control shows, or null if el is none. What a person can
 * type into is no statement of the page, so it comes with the reason.
 * @param {Element} el @returns {{text: string, why?: string} | null}
 */
function controlText(el) {
  if (el instanceof HTMLSelectElement) {
    return el.multiple || el.size > 1 ? null : { text: el.selectedOptions[0]?.label ?? "" };
  }
  if (el instanceof HTMLOptionElement) return { text: el.label };
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return null;
  if (el.type === "submit" || el.type === "reset") {
    return { text: el.hasAttribute("value") ? el.value : el.type === "submit" ? "Submit" : "Reset" };
  }
  if (el.type === "button") return { text: el.value };
  if (!/^(text|textarea|search|email|url|tel|number)$/.test(el.type)) return { text: "" };
  if (!el.value) return { text: el.placeholder, why: `it is only the placeholder of ${describe(el)}` };
  if (el.readOnly || el.disabled) return { text: el.value };
  return { text: el.value, why: `it is only in the editable field ${describe(el)}; a "value" assertion checks that` };
}

/**
 * Text as text-transform shows it.
 * @param {string} text @param {CSSStyleDeclaration} style @param {boolean} midWord Whether it continues a word.
 */
function shownCase(text, style, midWord) {
  const transform = style.textTransform;
  if (transform === "none") return text;
  const locale = /^"(tr|az|lt|el)\b/.exec(style.getPropertyValue("-webkit-locale"))?.[1] ?? "en";
  if (transform === "uppercase") return text.toLocaleUpperCase(locale);
  if (transform === "lowercase") return text.toLocaleLowerCase(locale);
  if (transform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}\p{M}'’_])\p{L}/gu, (letter, at) => (at === 0 && midWord ? letter : letter.toLocaleUpperCase(locale)));
}

/** How many pixels of ink text takes in a style, leaving out emoji, which take no colour. @param {string} text @param {CSSStyleDeclaration} style */
function inkOf(text, style) {
  const size = parseFloat(style.fontSize);
  const line = shownCase(text, style, false).replace(/\p{Emoji_Presentation}|\p{Emoji}\uFE0F|\uFFFC/gu, "").replace(/\s+/g, " ");
  const width = Math.min(16000, Math.ceil(size * 1.5 * (line.length + 1))) || 1;
  const height = Math.ceil(size * 2) || 1;
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }));
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  pen.fillText(line, size / 2, size * 1.4);
  const { data } = pen.getImageData(0, 0, width, height);
  let ink = 0;
  for (let i = 3; i < data.length; i += 4) ink += data[i] / 255;
  return ink;
}
