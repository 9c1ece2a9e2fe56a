// Scrolling by an amount, and until a text shows.

/** What the observer's panel.js has, so that the page's main scroller is the one that the pictures take. */
/** @typedef {{mainPanel: () => Element | null, panelWindow: (el: Element) => [number, number, number, number]}} Panels */

/** The element that scrolls for a target: the target, the largest box in it that scrolls, or the nearest around it. @param {Element} target @param {boolean} sideways @param {Panels} panels */
function scrollerFor(target, sideways, panels) {
  const page = document.scrollingElement ?? document.documentElement;
  if (target === document.documentElement) return (sideways ? null : panels.mainPanel()) ?? page;
  /** @param {Element} el */
  const scrolls = (el) =>
    (sideways ? el.scrollWidth > el.clientWidth + 1 : el.scrollHeight > el.clientHeight + 1) && /auto|scroll/.test(getComputedStyle(el)[sideways ? "overflowX" : "overflowY"]);
  if (target !== document.body && scrolls(target)) return target;
  const inner = [...(target.shadowRoot ?? target).querySelectorAll("*")].filter(scrolls);
  if (inner.length) return inner.reduce((a, b) => (b.clientWidth * b.clientHeight > a.clientWidth * a.clientHeight ? b : a));
  for (let el = /** @type {Element | null} */ (target); el; el = el.parentElement ?? /** @type {ShadowRoot} */ (el.getRootNode()).host) {
    if (el !== document.documentElement && scrolls(el) && (el !== document.body || getComputedStyle(document.documentElement).overflow !== "visible")) return el;
  }
  return page;
}

/** The text nodes under a node that no style hides, each with the block that it is in. @param {Node} node @param {Node} block @returns {Generator<{node: Text, block: Node}>} */
function* shownTexts(node, block) {
  if (node instanceof Text && node.data) yield { node, block };
  if (!(node instanceof Element)) return;
  const { display, visibility } = getComputedStyle(node);
  if (display === "none" || (display !== "contents" && !node.checkVisibility())) return;
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
    if (visibility === "visible" || !(child instanceof Text)) yield* shownTexts(child, /^(inline|contents)$/.test(display) ? block : node);
  }
}

/** @param {Node} node */
function boxOfText(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Finds a text with any run of space for a space, and not as a part of a longer number: "Row 5" is not in "Row 50". @param {string} text */
function patternFor(text) {
  const words = text.trim().normalize().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
  return new RegExp(`${/^\s*\d/.test(text) ? "(?<!\\d)" : ""}${words}${/\d\s*$/.test(text) ? "(?!\\d)" : ""}`, "g");
}

/** @typedef {{by: {x: number, y: number} | null, text: string, wheel: boolean}} ScrollRequest */

/** A list that may draw only the rows that are in view, and may draw them late. */
class ScrolledList {
  /** How long rows may take to be drawn, and a list to grow at its end, in milliseconds. */
  static PATIENCE = 1000;
  #moves = 0;
  /** How long after a move the list has been seen to change. */
  #lag = 0;
  /** The list as it was before the latest move. */
  #before = { place: "", words: "" };

  /** @param {Element} target @param {ScrollRequest} request @param {Panels} panels */
  constructor(target, { by, text, wheel }, panels) {
    this.panels = panels;
    this.target = target;
    this.wheel = wheel;
    this.pattern = patternFor(text);
    this.by = by ?? { x: 0, y: Infinity };
    this.sideways = Math.abs(this.by.x) > Math.abs(this.by.y);
  }

  /** It is looked for each time, since a list scrolls only once it has its rows. */
  #scroller() {
    return scrollerFor(this.target, this.sideways, this.panels);
  }

  /** The part of the window in which the list shows. */
  #view() {
    const scroller = this.#scroller();
    const frame = this.wheel && !this.target.contains(scroller) ? this.target : scroller;
    return new DOMRect(...(frame === (document.scrollingElement ?? document.documentElement) ? [0, 0, innerWidth, innerHeight] : this.panels.panelWindow(frame)));
  }

  #read() {
    const texts = [...shownTexts(this.target, this.target)];
    const parts = texts.map(({ node, block }, i) => (block === texts[i - 1]?.block ? "" : "\n") + node.data.normalize());
    const { scrollLeft, scrollTop } = this.#scroller();
    // A list that takes the wheel itself moves its rows, and does not scroll.
    const first = this.wheel && texts.find(({ node }) => node.data.trim());
    return { nodes: texts.map(({ node }) => node), parts, words: parts.join(""), place: `${scrollLeft} ${scrollTop} ${first && JSON.stringify(boxOfText(first.node))}` };
  }

  /** @param {DOMRect} box @param {DOMRect} view */
  #isInView(box, view) {
    const middle = box.y + box.height / 2;
    return box.width > 0 && middle > view.top && middle < view.bottom && box.right > view.left && box.left < view.right;
  }

  /** The text nodes in which the text begins. */
  #matches() {
    const { nodes, parts, words } = this.#read();
    return [...words.matchAll(this.pattern).take(20)].map((found) => {
      let end = 0;
      return nodes[parts.findIndex((part) => (end += part.length) > found.index)];
    });
  }

  /** Whether the text is in view. It is first brought to the middle, unless only the wheel may do that. */
  async #shows() {
    const inView = (/** @type {Text} */ node) => this.#isInView(boxOfText(node), this.#view());
    const matches = this.#matches();
    const match = matches.find(inView) ?? matches.find((node) => boxOfText(node).width > 1);
    if (!match || this.wheel) return !!match && inView(match);
    const scroller = this.#scroller();
    const { scrollLeft: left, scrollTop: top } = scroller;
    match.parentElement?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    // The list may draw all its rows anew for that scroll.
    for (const began = performance.now(); performance.now() - began < ScrolledList.PATIENCE; ) {
      await this.#frame();
      if (this.#matches().some(inView)) return true;
    }
    scroller.scrollTo({ left, top, behavior: "instant" });
    return false;
  }

  /** Whether rows have yet to come: the view has a placeholder, or no text in the part that the move brought in. @param {Text[]} nodes */
  #looksUnfinished(nodes) {
    const view = this.#view();
    const shown = nodes.filter((node) => node.data.trim()).map((node) => ({ words: node.data.trim(), box: boxOfText(node) })).filter(({ box }) => this.#isInView(box, view));
    if (shown.some(({ words }) => /^(loading\b.{0,20}|\.\.\.|…)$/i.test(words))) return true;
    /** @param {DOMRect} box */
    const depth = (box) => (this.sideways ? (box.x + box.width / 2 - view.x) / view.width : (box.y + box.height / 2 - view.y) / view.height);
    const forward = (this.sideways ? this.by.x : this.by.y) > 0;
    // Placeholders in any language all say the same.
    const newest = forward ? shown.slice(-3) : shown.slice(0, 3);
    if (newest.length === 3 && newest.every(({ words }) => words === newest[0].words)) return true;
    return !shown.some(({ box }) => (forward ? depth(box) > 0.6 : depth(box) < 0.4));
  }

  /** Waits until the page has heard of a scroll, and has run what it put off for that. */
  async #frame() {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 250);
    });
    await new Promise((resolve) => setTimeout(resolve));
  }

  /** Waits for the rows that a move brought into view, and reports whether it changed anything. The first moves wait longer, to learn how late this list draws. */
  async #awaitRows() {
    const began = performance.now();
    await this.#frame();
    for (let now = this.#read(), redrawn = false; ; ) {
      const waited = performance.now() - began;
      const moved = now.place !== this.#before.place || now.words !== this.#before.words;
      const dwell = this.#moves <= 2 ? 300 : redrawn ? this.#lag : 2 * this.#lag;
      if (waited > ScrolledList.PATIENCE || (moved && waited >= dwell && !this.#looksUnfinished(now.nodes))) return moved;
      await this.#frame();
      const next = this.#read();
      if (next.words !== now.words && this.#moves <= 2 && waited < 300) this.#lag = Math.max(this.#lag, performance.now() - began);
      if (next.words !== now.words && next.words.search(this.pattern) >= 0) return true;
      redrawn ||= next.words !== now.words;
      now = next;
    }
  }

  /** Scrolls by the whole amount, unless the wheel has, and waits until the list is at rest. */
  async scrollOnce() {
    const scroller = this.#scroller();
    if (!this.wheel) scroller.scrollBy({ left: this.by.x, top: this.by.y, behavior: "instant" });
    for (let frames = 0, still = 0; frames < 60 && still < 3; frames++) {
      const { scrollLeft, scrollTop } = scroller;
      await this.#frame();
      still = scroller.scrollLeft === scrollLeft && scroller.scrollTop === scrollTop ? still + 1 : 0;
    }
  }

  /** Goes on for half a second, or until the wheel has to turn by x and y. No move is longer than the view, so no row is skipped. */
  async search() {
    for (const began = performance.now(); ; ) {
      const moved = this.#moves === 0 || (await this.#awaitRows());
      if (await this.#shows()) return { shown: true };
      if (!moved) return { ended: true };
      const view = this.#view();
      const [x, y] = [[this.by.x, view.width], [this.by.y, view.height]].map(([by, size]) => Math.sign(by) * Math.min(Math.abs(by), Math.ceil(size * 0.85)));
      this.#before = this.#read();
      this.#moves++;
      if (!this.wheel) this.#scroller().scrollBy({ left: x, top: y, behavior: "instant" });
      if (this.wheel || performance.now() - began > 500) return { x, y };
    }
  }
}
