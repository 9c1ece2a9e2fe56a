// The page's text as a list of segments, in reading order. Matching is done in Go.

/**
 * A text node, or the text of a control or of a pseudo-element (then node is the element).
 * Its size is that of its font, or 0 if it is hidden. One that is rolled away keeps its size, since for intact it is text that is cut off.
 * @typedef {{node: Text | Element, pseudo: string, text: string, size: number, why?: string, rolledAway?: boolean}} Segment
 */

// How a segment follows the one before it. Go's textmatch.Join has the same values.
const JOINED = 0;
const SPACE = 1;
const BREAK = 2;

const NO_TEXT = new Set(["head", "script", "style", "noscript", "template", "canvas", "video", "audio", "progress", "meter", "title", "desc", "defs", "symbol", "metadata", "datalist"]);
const NO_PSEUDO = new Set(["img", "input", "textarea", "select", "br", "iframe", "canvas", "video", "svg"]);

const WORTH_REUSING_MS = 100;

class Scan {
  /** @type {Segment[]} */ segments = [];
  /** For each segment: hidden, then the joins in the markup, in the source and on the screen. @type {number[]} */ flags = [];
  /** Texts that text-transform changes, by segment. @type {Record<number, string>} */ shown = {};
  /** Each element's segments, from and up to. @type {Map<Element, [number, number]>} */ spans = new Map();
  /** @type {Places} */ places = new Map();
  /** @type {Element[]} */ frames = [];
  /** @type {Element[]} */ modals = [];
  /** @type {string[]} */ passwords = [];
  /** @type {(Document | ShadowRoot)[]} */ roots = [document];
  needsLayout = false;
  /** True if a closed shadow root has come to light since. */
  mayLackRoots = false;
  /** Found only for a claim that something is absent. @type {Element[] | null} */ virtualLists = null;
  /** The same goes for these. @type {{by: Element, text: string}[] | null} */ unreadTexts = null;

  /** The last segment that is not hidden. @type {Segment | null} */ #last = null;
  /** What came since the last segment of any kind. */ #edge = JOINED;
  /** What came since #last. */ #between = { join: JOINED, sideBySide: true, box: false };

  /** Ruby annotations that wait for the end of their block. @type {[Element, Concealment | null][]} */ #annotations = [];

  /** Whether the element being read is behind a slit, and whether #last was. */
  #inSlit = false;
  #lastInSlit = false;
  #clips = new Clips();

  #anyGenerated = true;
  /** @type {string | null | undefined} */ #styles;

  /** @param {boolean} withText */
  constructor(withText) {
    const root = rootElement();
    const began = performance.now();
    this.withText = withText;
    findWebFonts();
    this.#anyGenerated = withText && this.#mayHaveGenerated();
    if (withText && root.isConnected) this.#visit(root, null);
    else for (const el of elementsUnder(root)) this.#note(el);
    /** How long the reading took. */
    this.tookMs = Math.round(performance.now() - began);
    /** What must be unchanged for the reading to be used again. A small document is simply read again. */
    this.state = this.tookMs >= WORTH_REUSING_MS ? silentState(this.roots) : null;
  }

  /** Asking every element for its ::before and ::after is a large part of a reading, and is needless if no rule names them. */
  #mayHaveGenerated() {
    return !isVast() || /:(before|after)/.test(styleSheetText([document]) ?? ":before");
  }

  /** Whether any style sheet, style attribute or SVG attribute may set a CSS property. @param {string} property */
  mayUse(property) {
    // Going through the rules costs more than it saves unless there are few of them, or the page is vast.
    const few = this.roots.length === 1 && [...document.styleSheets].every((sheet) => !sheet.href);
    if (!few && !isVast()) return true;
    if (this.#styles === undefined) this.#styles = styleSheetText(this.roots);
    return (this.#styles?.includes(property) ?? true) || selectAll(this.roots, `[style*=${property}], [${property}]`).length > 0;
  }

  /** An element's segments; null if it came after the scan. @param {Element} el @returns {[number, number] | null} */
  spanOf(el) {
    const span = this.spans.get(el);
    if (span) return span;
    const unread = lineage(el).some((e) => NO_TEXT.has(e.localName) || e instanceof HTMLSelectElement);
    return el.isConnected && (unread || getComputedStyle(el).display === "") ? [0, 0] : null;
  }

  /** @param {Element} el */
  #note(el) {
    if (ownsFrame(el)) this.frames.push(el);
    if (holdsPassword(el)) this.passwords.push(el.value);
    const shadow = shadowOf(el);
    if (shadow) this.roots.push(shadow);
    if (el.getAttribute("aria-modal") === "true" || (el instanceof HTMLDialogElement && el.matches(":modal"))) this.modals.push(el);
  }

  /** @param {Element} el @param {Concealment | null} inherited */
  #visit(el, inherited) {
    if (NO_TEXT.has(el.localName)) return;
    this.#note(el);
    const [from, waiting, inSlit] = [this.segments.length, this.#annotations.length, this.#inSlit];
    const style = getComputedStyle(el);
    const hidden = inherited?.final ? inherited : (concealment(el, style) ?? (inherited && !inTopLayer(el) ? inherited : null));
    this.#inSlit ||= hidden === null && isSlit(el, style);
    const cross = this.#boundary(el, style, hidden !== null);
    cross();
    if (this.frames.at(-1) === el) this.#push({ node: el, pseudo: "", text: "", size: 0 }, true, JOINED, JOINED);
    else this.#content(el, style, hidden);
    if (this.#annotations.length > waiting && !/^(inline|contents|ruby)$/.test(style.display)) {
      for (const [annotation, around] of this.#annotations.splice(waiting)) this.#visit(annotation, around);
    }
    cross();
    this.#inSlit = inSlit;
    this.spans.set(el, [from, this.segments.length]);
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {Concealment | null} hidden */
  #content(el, style, hidden) {
    const control = controlText(el);
    if (control) {
      this.#add({ node: el, pseudo: "", size: 0, ...control }, el, style, hidden !== null || control.why !== undefined);
      return;
    }
    const drawn = (this.#anyGenerated || this.roots.length > 1 || el.localName === "q") && !hidden?.final && !NO_PSEUDO.has(el.localName);
    const folds = !hidden?.final && (el instanceof HTMLDetailsElement || style.contentVisibility === "hidden");
    if (drawn) this.#generated(el, "::before", hidden);
    const children = childrenOf(el);
    const order = hidden?.final ? null : shownOrder(children, style);
    for (let turn = 0, count = children.length; turn < count; turn++) {
      const index = order?.[turn] ?? turn;
      const child = children[index];
      this.places.set(child, [el, index]);
      const childHidden = (folds ? folding(el, style, child) : null) ?? hidden;
      // An annotation stands over its word, and a person reads the line on beneath it.
      if (child instanceof Element && child.localName === "rt") this.#annotations.push([child, childHidden]);
      else if (child instanceof Element) this.#visit(child, childHidden);
      else if (child instanceof Text) this.#add({ node: child, pseudo: "", text: child.data, size: 0 }, el, style, childHidden !== null);
    }
    if (drawn) this.#generated(el, "::after", hidden);
  }

  /** @param {Element} el @param {string} pseudo @param {Concealment | null} hidden */
  #generated(el, pseudo, hidden) {
    const style = getComputedStyle(el, pseudo);
    const content = style.content;
    if (content === "none" || content === "normal" || content === '""' || style.display === "none") return;
    const text = generatedText(el, pseudo, content);
    this.needsLayout ||= text.includes(UNKNOWN);
    const unseen = hidden !== null || Number(style.opacity) < 0.08;
    const apart = style.display !== "inline" || parseFloat(style.marginInline) > 1 || parseFloat(style.marginInlineEnd) > 1;
    this.#between.box ||= apart;
    this.#add({ node: el, pseudo, text, size: 0 }, el, style, unseen);
    this.#between.box ||= apart;
  }

  /**
   * Returns the function that records passing one edge of el.
   * @param {Element} el @param {CSSStyleDeclaration} style @param {boolean} hidden
   */
  #boundary(el, style, hidden) {
    const display = style.display;
    const breaks = /^(br|button|input|select|textarea|rt|text)$/.test(el.localName) || !/^(inline|contents|ruby|math)/.test(display);
    if (!breaks) return () => void (this.#between.box ||= !hidden && display.startsWith("inline-"));
    const parent = hidden ? null : parentOf(el);
    const sideBySide = parent !== null && (style.float !== "none" || /flex|grid/.test(getComputedStyle(parent).display));
    return () => {
      this.#edge = BREAK;
      if (hidden) return;
      this.#between.join = BREAK;
      this.#between.sideBySide &&= sideBySide;
    };
  }

  /** @param {Segment} segment @param {Element} el @param {CSSStyleDeclaration} style @param {boolean} inHidden */
  #add(segment, el, style, inHidden) {
    if (!/\S/.test(segment.text)) {
      if (!segment.text) return;
      this.#edge ||= SPACE;
      if (!inHidden) this.#between.join ||= SPACE;
      return;
    }
    const hidden = inHidden || textConcealment(el, style, segment.text) !== null;
    const midWord = this.#edge === JOINED && /[\p{L}\p{N}]$/u.test(this.segments.at(-1)?.text.slice(-2) ?? "");
    let shown = shownCase(segment.text, style, midWord);
    if (!hidden && this.#edge === BREAK && /^\s*\p{Ll}/u.test(shown) && /^(upper|capit)/.test(getComputedStyle(blockOf(el), "::first-letter").textTransform)) {
      shown = shown.replace(/\p{Ll}/u, (letter) => letter.toUpperCase());
    }
    if (shown !== segment.text) this.shown[this.segments.length] = shown;
    if (hidden) return this.#push(segment, true, JOINED, JOINED);
    segment.size = parseFloat(style.fontSize);
    if (this.#inSlit && segment.node instanceof Text && isRolledAway(segment.node, el, this.#clips)) return this.#push({ ...segment, rolledAway: true }, true, JOINED, JOINED);
    this.#push(segment, false, ...this.#joins(segment));
    [this.#last, this.#lastInSlit] = [segment, this.#inSlit];
    this.#between = { join: JOINED, sideBySide: true, box: false };
  }

  /** @param {Segment} segment @param {boolean} hidden @param {number} source @param {number} screen */
  #push(segment, hidden, source, screen) {
    this.segments.push(segment);
    this.flags.push(Number(hidden) | (this.#edge << 1) | (source << 3) | (screen << 5));
    this.#edge = JOINED;
  }

  /**
   * How next follows the last shown segment, as one reads the source and as one
   * reads the screen: a margin can part two words, and two boxes can touch.
   * @param {Segment} next @returns {[number, number]}
   */
  #joins(next) {
    const last = this.#last;
    const { join, box } = this.#between;
    const sideBySide = this.#between.sideBySide || (last !== null && (this.#inSlit || this.#lastInSlit) && arePlacesOfCounter(last.text, next.text));
    const spaced = !last || /\s/.test(last.text.slice(-1) + next.text[0]);
    if (!last || spaced || join === SPACE || (join === BREAK && !sideBySide)) return [join, join];
    const gap = gapBetween(last, next) ?? (box || join === BREAK ? 1 : 0);
    const letters = /^[\p{L}\p{N}]{2}$/u.test(last.text.slice(-1) + next.text[0]);
    if (isRaisedFigure(last, next)) return [join || SPACE, join || SPACE];
    if (join === BREAK) return gap < 0.15 ? [BREAK, JOINED] : [letters || gap > 0.6 ? BREAK : JOINED, BREAK];
    if (gap < 0.15) return [JOINED, JOINED];
    const words = letters && (box || gap !== Infinity);
    const hugs = /[([“‘]$/.test(last.text) || /^[,.;:!?)\]”’]/.test(next.text);
    return [words ? SPACE : JOINED, hugs ? JOINED : SPACE];
  }
}

/**
 * The gap between two segments in em: Infinity on different lines or one over the other, null if it cannot be measured.
 * @param {Segment} a @param {Segment} b
 */
function gapBetween(a, b) {
  if (!(a.node instanceof Text && b.node instanceof Text)) return null;
  if (a.node.nextSibling === b.node) return 0;
  const first = [...rangeOf(a.node).getClientRects()].at(-1);
  const second = rangeOf(b.node).getClientRects()[0];
  if (!first || !second) return null;
  if (second.top >= first.bottom - 2 || second.bottom <= first.top + 2) return Infinity;
  const gap = Math.max(second.left - first.right, first.left - second.right) / Math.max(a.size, b.size);
  return gap < -0.8 ? Infinity : gap;
}

/**
 * Whether b goes on from a's last digit with a smaller, raised one: the cents of a price, a power or a footnote's mark.
 * @param {Segment} a @param {Segment} b
 */
function isRaisedFigure(a, b) {
  if (b.size > 0.9 * a.size || !/^\d\d$/.test(a.text.slice(-1) + b.text[0]) || !(a.node instanceof Text && b.node instanceof Text)) return false;
  const [large, small] = [[...rangeOf(a.node).getClientRects()].at(-1), rangeOf(b.node).getClientRects()[0]];
  // A line's baseline is about a fifth of its height above its bottom.
  return Boolean(large && small && large.bottom - large.height / 5 - (small.bottom - small.height / 5) > large.height / 8);
}
