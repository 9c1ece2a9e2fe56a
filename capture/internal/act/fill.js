/**
 * Watches where the text of a fill goes, and keeps it out of any other field that has
 * taken the focus. Its end method reports whether the text was lost.
 * @param {HTMLElement} target @param {string} text
 */
function guardFill(target, text) {
  const field = /** @type {HTMLInputElement} */ (/** @type {HTMLLabelElement} */ (target).control ?? target);
  let arrived = false;
  /** @param {Event} event */
  const heard = (event) => {
    const path = event.composedPath();
    // A field that was drawn anew has a successor, and an editor takes the events of all its parts.
    if (!field.isConnected || path.includes(field) || (path[0] instanceof Node && path[0].contains(field))) arrived = true;
    // In Firefox the fill announces its text itself, so that event is not trusted.
    else if ((event.isTrusted || /** @type {InputEvent} */ (event).data === text) && !arrived) event.preventDefault();
  };
  const listening = new AbortController();
  for (const type of ["beforeinput", "input"]) addEventListener(type, heard, { capture: true, signal: listening.signal });
  return {
    end() {
      listening.abort();
      const focused = /** @type {Document} */ (field.getRootNode()).activeElement;
      const keptFocus = focused?.contains(field) && focused !== document.body;
      return !arrived && !keptFocus && (field.value ?? field.innerText).trim() !== text.trim();
    },
  };
}
