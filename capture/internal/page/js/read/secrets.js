// Where a page can show a secret, other than in its text.

/** The fields that have been password fields, which a "show" button turns into plain ones. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
/** Their ids and names, for a page that shows a password by making a new field. @type {Set<string>} */
const passwordFieldNames = new Set();

/** Whether what an element holds is a password. @param {Element} el @returns {el is HTMLInputElement} */
function holdsPassword(el) {
  if (!(el instanceof HTMLInputElement) || (el.type !== "password" && el.type !== "text")) return false;
  const name = `${location.pathname} ${el.id} ${el.name}`;
  if (el.type === "password" || getComputedStyle(el).getPropertyValue("-webkit-text-security").match(/disc|circle|square/)) {
    passwordFields.add(el);
    if (el.id || el.name) passwordFieldNames.add(name);
  }
  return passwordFields.has(el) || passwordFieldNames.has(name) || [el.autocomplete, el.name, el.id].some((word) => /pass(word|wd|phrase)\d?$/i.test(word));
}

/**
 * The elements that draw a text which no reading has, each with that text.
 * @param {(Document | ShadowRoot)[]} roots @returns {{el: Element, text: string}[]}
 */
function drawnOutsideText(roots) {
  return selectAll(roots, "img, input, optgroup, use, video, li, summary").flatMap((el) => {
    const text = textsDrawnBy(el).filter(Boolean).join("\n").toWellFormed();
    // A list's marker hangs outside its item, and a group's label is drawn by its select.
    return text ? [{ el: el.matches("li, summary, optgroup") ? (parentOf(el) ?? el) : el, text }] : [];
  });
}

/** @param {Element} el @returns {(string | null | undefined)[]} */
function textsDrawnBy(el) {
  if (el instanceof HTMLImageElement) return textsOfImage(el);
  if (el instanceof HTMLInputElement) return textsOfInput(el);
  if (el instanceof HTMLOptGroupElement) return [el.label];
  if (el instanceof SVGUseElement) {
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    return [root.querySelector(`#${CSS.escape(el.href.baseVal.slice(1) || "none")}`)?.textContent?.trim()];
  }
  if (el instanceof HTMLVideoElement) {
    return [...el.textTracks].flatMap((track) => (track.mode === "showing" ? [...(track.cues ?? [])] : [])).map((cue) => (cue instanceof VTTCue ? cue.text : ""));
  }
  const style = getComputedStyle(el);
  return style.display.includes("list-item") ? [style.listStyleType, getComputedStyle(el, "::marker").content].filter((text) => text.includes('"')) : [];
}

/** An image that has not loaded may yet break, and then draws its words. One made in the page may be a drawing with text. @param {HTMLImageElement} el */
function textsOfImage(el) {
  if (!el.complete || el.naturalWidth === 0) return [el.alt, el.title];
  return /^data:image\/svg/i.test(el.currentSrc) ? [el.currentSrc] : [];
}

/** @param {HTMLInputElement} el */
function textsOfInput(el) {
  if (el.type === "file") return [...(el.files ?? [])].map((file) => file.name);
  if (el.type === "image") return [el.alt, el.title, el.value];
  if (el.type === "password") return el.value ? [] : [el.placeholder];
  return /^(date|datetime-local|month|week|time)$/.test(el.type) ? [el.value] : [];
}
