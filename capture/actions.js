/**
 * Reports what whoever holds the browser does to a page, for the timeline. The
 * page can fire such events itself, so no verdict may rest on them.
 * @param {(message: string) => void} report Passes a text to Go.
 */
function reportActions(report) {
  /** @param {Element} el */
  const name = (el) => {
    const control = /** @type {HTMLInputElement} */ (el.closest("a, button, input, select, textarea, label, summary, [role]") ?? el);
    const field = control.matches("input, textarea, select, [contenteditable]");
    const label = control.getAttribute("aria-label") || (field ? control.labels?.[0]?.innerText || control.placeholder || control.name : control.innerText);
    const words = (label ?? "").trim().replace(/\s+/g, " ");
    // The word at the cut goes whole, since half a secret could not be recognised later.
    return `<${control.localName}>${words ? ` "${words.length > 60 ? `${words.slice(0, 61).replace(/[!-~]*$/, "")}…` : words}"` : ""}`;
  };
  /** The fields that have been password fields, which a "show" button turns into plain ones. @type {WeakSet<Node>} */
  const shown = new WeakSet();
  const types = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") shown.add(target);
  });
  types.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  /** What the password field that is being typed into held after the last key. */
  let draft = "";
  /** What a password field holds, and what it held before if this event only went on typing. @param {Event} event @param {Element} el */
  const typed = (event, el) => {
    const value = el instanceof HTMLInputElement && (el.type === "password" || shown.has(el)) ? el.value : "";
    const edit = event instanceof InputEvent ? event : null;
    const before = draft;
    const finishes = !(event instanceof KeyboardEvent) || event.key === "Enter";
    if (finishes) draft = "";
    // What is left while a password is rubbed out is no password, and neither is a draft between two keys.
    if (!finishes || edit?.inputType.startsWith("delete")) return { password: "", earlier: "" };
    if (edit) draft = value;
    return { password: value, earlier: edit && el === typing && value === before + edit.data ? before : "" };
  };
  /** @type {Element | null} */
  let typing = null;
  /** @param {Event} event */
  const heard = (event) => {
    const el = event.composedPath()[0];
    if (!(el instanceof Element)) return;
    const { password, earlier } = typed(event, el);
    let text = "";
    if (event.type === "click") text = `click ${name(el)}`;
    if (event instanceof KeyboardEvent && /^(Enter|Escape)$/.test(event.key)) text = `press ${event.key}`;
    if (event.type === "input" && el !== typing && !el.matches("[type=checkbox], [type=radio]")) text = `${el.matches("select") ? "choose in" : "type into"} ${name(el)}`;
    if (event.type !== "keydown") typing = event.type === "input" ? el : null;
    if (text || password) report(JSON.stringify({ text, password, earlier }));
  };
  for (const type of ["click", "input", "keydown"]) addEventListener(type, heard, true);
}
