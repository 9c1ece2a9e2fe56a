// Where a page can show a secret, other than in its text.

/** Whether what an element holds is a password. @param {Element} el @returns {el is HTMLInputElement} */
function holdsPassword(el) {
  return el instanceof HTMLInputElement && el.type === "password";
}

/**
 * The elements that draw a text which no reading has, each with that text.
 * @param {(Document | ShadowRoot)[]} roots @returns {{el: Element, text: string}[]}
 */
function drawnOutsideText(roots) {
  return roots.flatMap((root) => [...root.querySelectorAll("img")].map((el) => ({ el, text: el.alt })));
}
