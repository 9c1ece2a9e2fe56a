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
