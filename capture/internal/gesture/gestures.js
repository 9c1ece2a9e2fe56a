/**
 * Reports what a person does in a document as steps. It only listens: it changes nothing in the
 * page, and it takes no event that the page's own scripts made.
 * @param {(message: string) => void} report Passes a text to Go, as a gesture.Message.
 * @param {{targetOf(el: Element, naming?: object): object | null, parentOf(el: Element): Element | null, firstLine(el: Element): string, frameSelector(el: Element): string}} names
 * @param {(el: Element) => Element[]} hoveredFor
 */
function gestures(report, names, hoveredFor) {
  const CONTROLS = "a[href], button, input, select, textarea, summary, label, [role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch]";
  /** How far the pointer may slip in a click, in pixels. */
  const SLIP = 8;

  /** @param {Window} outer */
  const framesOf = (outer) => Array.from({ length: outer.length }, (_, i) => outer[i]);
  /** @param {Window} inner @returns {number[]} */
  const pathOf = (inner) => (inner === inner.parent ? [] : [...pathOf(inner.parent), framesOf(inner.parent).indexOf(inner)]);
  /** @param {Record<string, unknown>} message */
  const send = (message) => report(JSON.stringify({ ...message, path: pathOf(window) }));
  /** @param {string} what */
  const missed = (what) => send({ action: "missed", value: what });
  /** @param {string} action @param {object | null} target @param {Record<string, unknown>} more */
  const step = (action, target, more = {}) => (target ? send({ action, target, ...more }) : missed(`a ${action} on an element that no selector reaches`));
  /** @template {keyof WindowEventMap} T @param {T} type @param {(event: WindowEventMap[T], el: Element) => void} heard */
  const on = (type, heard) => {
    /** @param {WindowEventMap[T]} event */
    const listener = (event) => {
      const [el] = event.composedPath();
      if (event.isTrusted && el instanceof Element) heard(event, el);
    };
    addEventListener(type, listener, { capture: true, passive: true });
  };

  // What an element is.

  /** @param {Element} el @returns {el is HTMLInputElement} */
  const isToggle = (el) => el.matches("input[type=checkbox], input[type=radio]");
  /** @param {Element} el */
  const isField = (el) => el.matches("textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image]), :read-write");
  /** The control that an element is a part of, or else itself. @param {Element} el */
  const controlOf = (el) => {
    for (let outer = /** @type {Element | null} */ (el); outer; outer = names.parentOf(outer)) {
      if (outer.matches(CONTROLS) || (outer.matches(":read-write") && !outer.parentElement?.matches(":read-write"))) return outer;
    }
    // An icon has no name, but what the page makes clickable around it may.
    const named = names.firstLine(el) ? null : el.closest("[aria-label], [title], [data-testid]");
    return named && getComputedStyle(named).cursor === "pointer" ? named : (el.closest("svg") ?? el);
  };
  /** @param {Element} el */
  const labelled = (el) => (el instanceof HTMLLabelElement && el.control) || el;
  /** @param {Element} el */
  const valueOf = (el) => /** @type {HTMLInputElement} */ (el).value ?? /** @type {HTMLElement} */ (el).innerText.replace(/\n$/, "");

  /** The fields that have been password fields, which a "show" button turns into plain ones, or replaces with a namesake. @type {WeakSet<Node>} */
  const secretFields = new WeakSet();
  /** @type {Set<string>} */
  const secretNames = new Set();
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") secretFields.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  /** What a field is called if it takes a secret, and otherwise "". @param {Element} el */
  const secretName = (el) => {
    if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return "";
    const label = el.labels?.[0]?.innerText.trim() || el.getAttribute("aria-label") || el.placeholder;
    const hidden = el.type === "password" || /disc|circle|square/.test(getComputedStyle(el).getPropertyValue("-webkit-text-security"));
    if (hidden) secretFields.add(el);
    if (hidden && (el.name || el.id)) secretNames.add(el.name || el.id);
    const called = [el.autocomplete, el.name, el.id, label].some((word) => /(pass(word|wd|phrase|code)|secret|token|api.?key|one-time-code|cc-number|cc-csc)\W*\d?$/i.test(word));
    return called || secretFields.has(el) || secretNames.has(el.name || el.id) ? label || el.name || el.id || "password" : "";
  };

  // The pointer. Targets are found when the button goes down, since the page may have changed by the time it comes up.

  /** @typedef {{el: Element, target: object | null, hovers: (object | null)[], action: string, position?: object, start: object, x: number, y: number}} Press */
  /** @type {Press | null} */
  let press = null;
  /** @type {Press | null} */
  let lastClick = null;
  /** @param {Element} el @param {MouseEvent} event */
  const positionIn = (el, event) => {
    const box = el.getBoundingClientRect();
    return { x: Math.round(event.clientX - box.x - el.clientLeft), y: Math.round(event.clientY - box.y - el.clientTop) };
  };
  /** Whether a click in the middle would not do the same, as on a drawing or a dialog's backdrop. @param {Element} el */
  const needsPosition = (el) => {
    const box = el.getBoundingClientRect();
    const middle = /** @type {Document} */ (el.getRootNode()).elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return el.matches("canvas, body, html") || (!el.matches(CONTROLS) && !!middle && (!el.contains(middle) || (middle !== el && box.height > 100)));
  };
  /** @param {MouseEvent | KeyboardEvent} event */
  const modifiersOf = (event) => [event.altKey && "Alt", (event.ctrlKey || event.metaKey) && "ControlOrMeta", event.shiftKey && "Shift"].filter(Boolean);

  on("pointerdown", (event, hit) => {
    press = typing = null;
    const control = controlOf(hit);
    const el = isToggle(labelled(control)) || isField(labelled(control)) ? labelled(control) : control;
    for (const field of document.querySelectorAll("input[type=password]")) secretName(field);
    const onScrollbar = hit.clientWidth > 0 && (hit.scrollHeight > hit.clientHeight || hit.scrollWidth > hit.clientWidth) && (event.offsetX > hit.clientWidth || event.offsetY > hit.clientHeight);
    if (event.button > 2 || onScrollbar || el.matches("select, input[type=range], input[type=color], :disabled")) return;
    const action = isToggle(el) && event.button === 0 ? (el.checked && el.type === "checkbox" ? "uncheck" : "check") : "click";
    const start = positionIn(el, event);
    const hovers = hoveredFor(el).map((outer) => names.targetOf(outer));
    press = { el, action, start, hovers, target: names.targetOf(el), position: needsPosition(el) ? start : undefined, x: event.clientX, y: event.clientY };
  });
  /** @param {Press} from @param {MouseEvent} event */
  const drag = (from, event) => {
    // What is dragged, or a copy of it, may be under the pointer.
    const floats = (/** @type {Element} */ el) => from.el.contains(el) || (!!from.el.textContent && el.textContent === from.el.textContent);
    const under = from.el.matches("canvas") ? from.el : document.elementsFromPoint(event.clientX, event.clientY).find((el) => !floats(el));
    const to = under && names.targetOf(under);
    step("drag", to ? from.target : null, { position: from.start, to: under && { ...to, position: positionIn(under, event) } });
  };
  on("pointerup", (event, hit) => {
    const from = press;
    if (!from || event.button === 2) return;
    press = lastClick = null;
    const moved = Math.hypot(event.clientX - from.x, event.clientY - from.y) > SLIP;
    if (moved && !(from.el.matches(CONTROLS) && controlOf(hit) === from.el && !from.el.matches("[role=option]"))) {
      if (!isField(from.el) && getSelection()?.isCollapsed !== false) drag(from, event);
      return;
    }
    for (const outer of from.hovers) step("hover", outer);
    lastClick = from;
    const how = { position: from.position, modifiers: modifiersOf(event), button: event.button ? "middle" : "", onField: isField(from.el) };
    step(from.action, from.target, from.action === "click" ? how : {});
  });
  on("drop", (event) => {
    if (press) drag(press, event);
    else missed("a drop from outside the document");
    press = null;
  });
  on("dblclick", () => {
    if (lastClick?.action === "click" && !isField(lastClick.el)) step("dblclick", lastClick.target, { position: lastClick.position });
  });
  on("contextmenu", (event) => {
    const from = press;
    press = null;
    // The browser's own menu is no part of the page.
    setTimeout(() => from && event.defaultPrevented && step("click", from.target, { button: "right", position: from.position }));
  });

  // Typing.

  /** The field that is being typed into. Its target is found once, since the page may rename it as it fills. @type {{el: Element, target: object | null} | null} */
  let typing = null;
  /** The field that the person is editing. A script's execCommand gives a trusted "input", but no "beforeinput". @type {Element | null} */
  let edited = null;
  /** @param {Element} el */
  const typingTarget = (el) => (typing = typing?.el === el ? typing : { el, target: names.targetOf(el) }).target;
  /** The field that was last typed into, with its type then. @type {{el: Element, type: string | null} | null} */
  let filled = null;
  /** @param {Element} el */
  const fill = (el) => {
    const resumed = filled?.el === el && filled.type !== el.getAttribute("type");
    filled = { el, type: el.getAttribute("type") };
    step("fill", typingTarget(el), { value: valueOf(el), secret: secretName(el), resumed });
  };
  on("beforeinput", (event, hit) => {
    const el = controlOf(hit);
    if (!isField(el)) return missed("typing into a field that no selector reaches");
    typingTarget((edited = el));
    // An editor or an input mask may cancel the event, and write the text itself.
    setTimeout(() => event.defaultPrevented && fill(el));
  });
  on("input", (event, hit) => {
    const el = controlOf(hit);
    if (el instanceof HTMLSelectElement) {
      const isClear = (/** @type {HTMLOptionElement} */ option) => option.label && [...el.options].every((other) => other === option || ![other.label, other.value].includes(option.label));
      step("select", typingTarget(el), { values: [...el.selectedOptions].map((option) => (isClear(option) ? option.label : option.value)) });
    } else if (el instanceof HTMLInputElement && el.type === "file") {
      step("upload", names.targetOf(el), { values: [...(el.files ?? [])].map((file) => file.name) });
    } else if (isField(el) && (edited === el || !(event instanceof InputEvent))) {
      fill(el);
    }
    edited = null;
  });

  /** Whether a key is for the page, as against the text of a field, a list of options or the browser. @param {KeyboardEvent} event @param {Element} el */
  const isCommand = (event, el) => {
    const { key } = event;
    const chord = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|F5|F6|F11|F12)$/.test(key)) return false;
    if (chord ? /^([lnrtwcq0=+[\]-]|Tab)$/i.test(key) : event.altKey && /^(Arrow|Tab)/.test(key)) return false;
    if (el.matches("select, input[type=range], input[type=file]")) return false;
    if (!isField(el)) return key.length > 1 || el.matches(`body, [tabindex], ${CONTROLS}`); // anything else may hide a password field in a closed shadow root
    if (chord) return /^(Enter|[^avxyz])$/i.test(key);
    const steppedByArrows = el.matches("input:is([type=number], [type*=date], [type=time], [type=month], [type=week])");
    return /^(Escape|Tab)$/.test(key) || (el.matches("input") && (key === "Enter" || (/^Arrow(Up|Down)$/.test(key) && !steppedByArrows)));
  };
  on("keydown", (event, el) => {
    if (!isCommand(event, el)) return;
    const held = modifiersOf(event).filter((name, _, all) => name !== "Shift" || event.key.length > 1 || all.length > 1);
    const key = [...held, event.key === " " ? "Space" : event.key].join("+");
    if (!/^[!-~]+$/.test(key)) return missed("a key that a run cannot press");
    const named = isField(el) || el.matches(CONTROLS);
    step("press", (named && (typing?.el === el ? typing.target : names.targetOf(el))) || {}, { key });
    typing = null;
  });

  // Pointing at what should be true.

  /** @param {Node} node */
  const onPicked = (node) => {
    const hit = node instanceof Element ? node : node.parentElement;
    if (!hit) return;
    const control = labelled(controlOf(hit));
    const text = isField(hit) || hit.matches("select") ? "" : names.firstLine(hit) || names.firstLine(controlOf(hit));
    const repeated = text && document.body.innerText.replace(/\s+/g, " ").split(text).length > 2;
    const holdsValue = (isField(control) || control.matches("select")) && !secretName(control);
    const element = {
      text,
      within: repeated ? (names.targetOf(hit, { whole: true }) ?? undefined) : undefined,
      control: holdsValue || isToggle(control) ? names.targetOf(control) : undefined,
      value: holdsValue ? valueOf(control) : undefined,
      checked: isToggle(control) ? control.checked : undefined,
    };
    step("picked", names.targetOf(controlOf(hit), { whole: true }), { element });
  };
  Object.assign(globalThis, { onPicked });

  // Frames and history.

  const sendFrames = () => {
    const owners = /** @type {HTMLIFrameElement[]} */ ([...document.querySelectorAll("iframe, frame")]);
    const frames = framesOf(window).map((inner) => owners.find((owner) => owner.contentWindow === inner));
    if (frames.length) send({ frames: frames.map((owner) => (owner ? names.frameSelector(owner) : "")) });
  };
  for (const type of ["load", "pointerover"]) {
    document.addEventListener(type, ({ target }) => target instanceof Element && target.matches("iframe, frame") && sendFrames(), true);
  }
  addEventListener("blur", sendFrames);

  /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (!event.isTrusted || event.navigationType !== "traverse" || window !== top) return;
    send({ traversal: event.userInitiated ? event.destination.index - event.target.currentEntry.index : 0 });
  });
}
