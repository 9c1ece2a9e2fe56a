// Tells whether a document may have changed since it was read, at far less cost than reading it again.

/** Events after which styles or controls may differ although no node does. */
const STIRRING_EVENTS = [
  ...["input", "change", "focusin", "focusout", "pointerover", "pointerout", "pointerdown", "pointerup", "toggle", "hashchange", "resize", "load", "error"],
  ...["animationstart", "animationend", "animationcancel", "transitionrun", "transitionend", "transitioncancel", "slotchange", "contentvisibilityautostatechange"],
];

/**
 * Unlike sleep, this draws no frames, unless timers are of no use: a document that may run no scripts has none,
 * and a hidden one fires them once a second.
 * @param {number} ms
 */
function timeout(ms) {
  return document.hidden || matchMedia("(scripting: none)").matches ? sleep(ms) : new Promise((resolve) => setTimeout(resolve, ms));
}

/** Watches the tree scopes of a reading. */
class Watch {
  /** True once a node has changed. */
  mutated = false;
  /** True once that or one of the events has happened. */
  stirred = false;
  /** @type {(() => void) | null} */
  #wake = null;
  #ended = new AbortController();
  #mutations = new MutationObserver(() => {
    this.mutated = true;
    this.#mutations.disconnect();
    this.#stir();
  });
  #stir = () => {
    this.stirred = true;
    this.#wake?.();
  };

  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    this.controls = controlStates(roots);
    for (const root of roots) this.#mutations.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    // A page may have thousands of shadow roots, and most of these events reach the document from them.
    for (const target of [window, ...roots.slice(0, 200)]) {
      for (const type of STIRRING_EVENTS) target.addEventListener(type, this.#stir, { capture: true, passive: true, signal: this.#ended.signal });
    }
  }

  /** Waits until something stirs, for at most ms, and reports whether it has. @param {number} ms */
  async awaitStir(ms) {
    if (!this.stirred && ms > 0) await Promise.race([new Promise((resolve) => (this.#wake = () => resolve(null))), timeout(ms)]);
    return this.stirred;
  }

  /** After this, it takes the document to have changed. */
  end() {
    this.#mutations.disconnect();
    this.#ended.abort();
    this.#stir();
  }
}

/** What the form controls hold, which a script can set with no mutation. @param {(Document | ShadowRoot)[]} roots */
function controlStates(roots) {
  return JSON.stringify(/** @type {HTMLInputElement[]} */ (selectAll(roots, "input, textarea, select")).map((el) => [el.value, el.checked, el.indeterminate]));
}

/** The text of all the style sheets in some tree scopes, or null if one is of another site and cannot be read. @param {(Document | ShadowRoot)[]} roots */
function styleSheetText(roots) {
  /** @type {(sheet: CSSStyleSheet) => string} */
  const textOf = (sheet) => sheet.disabled + [...sheet.cssRules].map((rule) => (rule instanceof CSSImportRule && rule.styleSheet ? textOf(rule.styleSheet) : rule.cssText)).join("");
  try {
    return [...new Set(roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]))].filter((sheet) => !ourSheets.has(sheet)).map(textOf).join("");
  } catch {
    return null;
  }
}

/**
 * All that a script can change in a document with no mutation and no event. It is
 * null if that cannot be known, and while an animation that ends is under way.
 * @param {(Document | ShadowRoot)[]} roots
 */
function silentState(roots) {
  const styles = styleSheetText(roots);
  if (styles === null || runningAnimations(roots).some((animation) => !isEndless(animation) && animation.id !== OURS)) return null;
  const { scrollWidth, scrollHeight } = rootScroller();
  return styles + JSON.stringify([controlStates(roots), selectAll(roots, ":not(:defined)").length, document.fonts.status, scrollWidth, scrollHeight, innerWidth, innerHeight, location.href]);
}
