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
    return `<${control.localName}>${words ? ` "${words.length > 60 ? `${words.slice(0, 60)}…` : words}"` : ""}`;
  };
  /** @type {Element | null} */
  let typing = null;
  /** @param {Event} event */
  const heard = (event) => {
    const el = event.composedPath()[0];
    if (!(el instanceof Element)) return;
    const password = el instanceof HTMLInputElement && el.type === "password" ? el.value : "";
    let text = "";
    if (event.type === "click") text = `click ${name(el)}`;
    if (event instanceof KeyboardEvent && /^(Enter|Escape)$/.test(event.key)) text = `press ${event.key}`;
    if (event.type === "input" && el !== typing && !el.matches("[type=checkbox], [type=radio]")) text = `${el.matches("select") ? "choose in" : "type into"} ${name(el)}`;
    if (event.type !== "keydown") typing = event.type === "input" ? el : null;
    if (text || password) report(JSON.stringify({ text, password }));
  };
  for (const type of ["click", "input", "keydown"]) addEventListener(type, heard, true);
}
