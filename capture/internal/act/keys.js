/**
 * Gives the focus to a field, or to the one that an element labels or wraps, with the caret after
 * its text. Returns "", or what is in the way, in the words of Playwright's log.
 * @param {HTMLElement} target
 */
function focusForTyping(target) {
  const fields = "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])";
  const inner = target.matches(fields) ? [] : (target.shadowRoot ?? target).querySelectorAll(fields);
  const field = /** @type {HTMLInputElement} */ (/** @type {HTMLLabelElement} */ (target).control ?? (inner.length === 1 ? inner[0] : target));
  if (!field.checkVisibility({ visibilityProperty: true })) return "element is not visible";
  if (field.matches(":disabled, [aria-disabled=true]")) return "element is not enabled";
  if (field.readOnly && field.role !== "combobox") return "element is not editable";
  const hasFocus = () => {
    const active = /** @type {Document} */ (field.getRootNode()).activeElement;
    return !!active && (field.contains(active) || (field.isContentEditable && active !== document.body && active.contains(field)));
  };
  const hadFocus = hasFocus() && document.hasFocus();
  field.focus();
  if (!hasFocus()) return "element is not focusable";
  if (hadFocus) return "";
  if (field.isContentEditable) {
    getSelection()?.selectAllChildren(field);
    getSelection()?.collapseToEnd();
  } else if (typeof field.selectionStart === "number") {
    // A field that selects its text on focus means it to be replaced.
    if (field.selectionStart === field.selectionEnd) field.setSelectionRange(field.value.length, field.value.length);
  } else if (field.type === "email" || field.type === "number") {
    // These have no selection range, but a new value puts the caret at its end.
    const { value } = field;
    field.value = "";
    field.value = value;
  }
  return "";
}
