// Text that the browser draws and no reading has. A secret in it is painted over, and it keeps a text from passing for absent.

/**
 * The elements that draw a text which no reading has, each with that text, and with the element that it is drawn by.
 * @param {(Document | ShadowRoot)[]} roots @returns {{el: Element, by: Element, text: string}[]}
 */
function drawnOutsideText(roots) {
  return selectAll(roots, "img, input, select, optgroup, use, video, li, summary").flatMap((el) => {
    const text = textsDrawnBy(el).filter(Boolean).join("\n").toWellFormed();
    // A list's marker hangs outside its item, and a group's label is drawn by its select.
    return text ? [{ el: el.matches("li, summary, optgroup") ? (parentOf(el) ?? el) : el, by: el, text }] : [];
  });
}

/** @param {Element} el @returns {(string | null | undefined)[]} */
function textsDrawnBy(el) {
  if (el instanceof HTMLImageElement) return textsOfImage(el);
  if (el instanceof HTMLInputElement) return textsOfInput(el);
  if (el instanceof HTMLSelectElement) return textsOfSelect(el);
  if (el instanceof HTMLOptGroupElement) return [el.label];
  if (el instanceof SVGUseElement) {
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    const used = `#${CSS.escape(el.href.baseVal.slice(1) || "none")}`;
    // An icon's <title> is not drawn.
    return [...root.querySelectorAll(`text${used}, ${used} text`)].map((text) => text.textContent.trim());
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

/** A select that the page styles itself may have a button of its own, and its open list is part of the page. @param {HTMLSelectElement} el */
function textsOfSelect(el) {
  if (getComputedStyle(el).appearance !== "base-select") return [];
  const own = [...el.querySelectorAll(":scope > button:not(:has(selectedcontent))")].map((button) => button.textContent);
  return el.matches(":open") ? [...own, ...[...el.options].map((option) => option.label)] : own;
}

/**
 * Those of the texts that may show now. An image that has loaded is left to "drawn", and what is in a field to "value".
 * @param {(Document | ShadowRoot)[]} roots
 */
function unreadTexts(roots) {
  const shows = "use, video, li, summary, select, select:is([multiple], [size]:not([size='1'])) optgroup";
  return drawnOutsideText(roots).filter(({ by }) => (isBrokenImage(by) || by.matches(shows)) && !hiddenBy(by) && getComputedStyle(by).visibility === "visible");
}
