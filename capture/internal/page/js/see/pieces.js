// Pieces: the things whose pixels are examined. Each can say where it is and be marked.

/**
 * A rectangle to examine: a character, or a part of an element.
 * One with ink has no highlight, and must show that many pixels of it.
 * One with inkBelow is an underscore, which a font may draw just below the rectangle.
 * @typedef {{rect: Rect, emoji?: boolean, ink?: number, inkBelow?: number}} Unit
 */

/** @typedef {[parent: Element, index: number]} Place */
/** @typedef {Map<Node, Place>} Places */

/** @type {Intl.Segmenter | undefined} */
let segmenter;

/** A text's characters as a reader counts them. Making a segmenter takes a while, and plain Latin needs none. @param {string} text @returns {Iterable<{segment: string, index: number}>} */
function graphemesOf(text) {
  if (/^[\0-\u02FF]*$/.test(text)) return [...text].map((segment, index) => ({ segment, index }));
  return (segmenter ??= new Intl.Segmenter()).segment(text);
}

/**
 * A node's place in the tree, to find its successor when the page draws the same thing again with new nodes.
 * @template {Node} T
 */
class Anchor {
  /** Each ancestor, and the index of the way down from it. @type {Place[]} */ #path = [];

  /** @param {T} node @param {Places} [places] Where nodes were when the page was read, for one that is gone already. */
  constructor(node, places) {
    this.node = node;
    this.#remember(places);
  }

  /** @param {Places} [places] */
  #remember(places) {
    this.#path = [];
    for (let node = /** @type {Node} */ (this.node); this.#path.length < 8; ) {
      const parent = places?.has(node) ? null : parentOf(node);
      const place = parent ? /** @type {Place} */ ([parent, Array.prototype.indexOf.call(childrenOf(parent), node)]) : places?.get(node);
      if (!place) return;
      this.#path.push(place);
      node = place[0];
    }
  }

  /** Reports whether the node, or one like it in its place, is in the page. @param {(node: Node) => boolean} alike */
  follow(alike) {
    if (this.node.isConnected) return true;
    const from = this.#path.findIndex(([parent]) => parent.isConnected);
    /** @type {Node | undefined} */
    let node = this.#path[from]?.[0];
    for (let i = from; i >= 0; i--) node = node instanceof Element ? childrenOf(node)[this.#path[i][1]] : undefined;
    if (!node || !alike(node)) return false;
    this.node = /** @type {T} */ (node);
    this.#remember();
    return true;
  }
}

/** Characters of one text node. @extends {Anchor<Text>} */
class TextPiece extends Anchor {
  kind = "text";

  /** @param {Text} node @param {string} data The node's text when it was read. @param {number} start @param {number} end @param {boolean} anyDigits @param {Places} [places] */
  constructor(node, data, start, end, anyDigits, places) {
    super(node, places);
    this.start = start;
    this.end = end;
    this.shape = (/** @type {string} */ text) => (anyDigits ? text.replace(/\d/g, "0") : text);
    this.text = this.shape(data.slice(start, end));
  }

  alive() {
    return this.follow((node) => node instanceof Text) && this.shape(this.node.data.slice(this.start, this.end)) === this.text;
  }

  element() {
    return /** @type {Element} */ (parentOf(this.node));
  }

  style() {
    return getComputedStyle(this.element());
  }

  hidden() {
    return hiddenBy(this.node) ?? textConcealment(this.element(), this.style(), this.node.data);
  }

  range() {
    return rangeOf(this.node, this.start, this.end);
  }

  /** @returns {Rect[]} */
  bounds() {
    return [rectOf(this.range().getBoundingClientRect())];
  }

  /** @returns {Unit[]} */
  units() {
    /** @type {Unit[]} */
    const units = [];
    const matrix = this.onPath() && /** @type {SVGGraphicsElement} */ (this.element()).getScreenCTM();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : Number(this.escapesHighlights());
    // Firefox gives wrong rectangles for characters along a path, so there the text is examined whole.
    if (matrix && IN_FIREFOX) return [{ rect: rectOf(this.element().getBoundingClientRect()), ink: inkOf(this.node.data, this.style()) * scale * scale * 0.7 }];
    for (const { segment, index } of graphemesOf(this.node.data.slice(this.start, this.end))) {
      const ascii = /^[ -~]$/.test(segment);
      if (ascii ? segment === " " : /^[\s\p{Cf}\p{Cc}\p{M}\u2800]+$/u.test(segment)) continue;
      const rects = [...rangeOf(this.node, this.start + index, this.start + index + segment.length).getClientRects()];
      // After a hyphenated break, a character's first rectangle is the hyphen's.
      const rect = rects.findLast((r) => r.width > 0) ?? rects[0] ?? new DOMRect();
      const emoji = !ascii && /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20E3/u.test(segment);
      const inkBelow = /[_‗]/.test(segment) ? inkOf(segment, this.style()) : 0;
      units.push({ rect: rectOf(rect), emoji, inkBelow, ink: scale && inkOf(segment, this.style()) * scale * scale * 0.7 });
    }
    const block = this.dropCap();
    if (block && units.length) units[0].ink = inkOf(this.text.trimStart()[0], getComputedStyle(block, "::first-letter"));
    return units;
  }

  /** Characters along a path are turned, so a highlight does not fill their rectangles. */
  onPath() {
    return this.element().closest("textPath") !== null;
  }

  /** Firefox takes a highlight's style from a text's parent element, and text at the top of a shadow root has none. */
  escapesHighlights() {
    return this.onPath() || (IN_FIREFOX && this.node.parentNode instanceof ShadowRoot);
  }

  /** The block whose floated first letter the piece starts with, if any. A highlight does not reach such a letter. */
  dropCap() {
    if (/\S/.test(this.node.data.slice(0, this.start))) return null;
    const block = blockOf(this.element());
    const style = getComputedStyle(block, "::first-letter");
    if (style.float === "none" && /^(normal)?$/.test(style.getPropertyValue("initial-letter"))) return null;
    return block.textContent.trimStart().startsWith(this.node.data.trim()) ? block : null;
  }
}

/** The text of a control or a pseudo-element, which no range can reach. It is examined whole. */
class LabelPiece {
  /** @param {Segment} segment @param {number} start @param {number} end */
  constructor(segment, start, end) {
    this.node = /** @type {Element} */ (segment.node);
    this.segment = segment;
    this.pseudo = segment.pseudo;
    // A person can scroll through a field, so there only the match has to show.
    const scrolls = this.node.matches("input[readonly], textarea") && !this.pseudo;
    this.ink = segment.why ? 0 : inkOf(scrolls ? segment.text.slice(start, end) : segment.text, this.style());
    // No rule can recolour what has an important inline colour, and no colour takes on emoji.
    const fixed = this.node instanceof HTMLElement && native(HTMLElement, "style", this.node).getPropertyPriority("-webkit-text-fill-color");
    this.kind = this.ink > 0 && !fixed ? "label" : "box";
  }

  alive() {
    const text = this.pseudo ? generatedText(this.node, this.pseudo, this.style().content) : controlText(this.node)?.text;
    return this.node.isConnected && text === this.segment.text;
  }

  element() {
    return this.node;
  }

  style() {
    return getComputedStyle(this.node, this.pseudo);
  }

  /** @returns {Concealment | null} */
  hidden() {
    if (this.segment.why) return { why: this.segment.why, final: true };
    const style = this.style();
    const clear = this.pseudo && Number(style.opacity) < 0.08 ? { why: `transparent: its ${this.pseudo} has opacity ${style.opacity}`, final: false } : null;
    return hiddenBy(this.node) ?? textConcealment(this.node, style, this.segment.text) ?? clear;
  }

  /** A pseudo-element has no rectangle to ask for, and a positioned one can be anywhere. @returns {Rect[]} */
  bounds() {
    const boxed = [...lineage(this.node)].find((el) => el.getClientRects().length) ?? this.node;
    const [x, y, width, height] = rectOf(boxed.getBoundingClientRect());
    const position = this.pseudo ? this.style().position : "static";
    if (position === "fixed") return [[0, 0, innerWidth, innerHeight]];
    const reach = position === "static" ? 2 : 400;
    return [[x - reach, y - reach, width + 2 * reach, height + 2 * reach]];
  }

  /** @returns {Unit[]} */
  units() {
    return this.bounds().map((rect) => ({ rect }));
  }
}

/** An element, with whatever of its content lies outside its own box. @extends {Anchor<Element>} */
class BoxPiece extends Anchor {
  kind = "box";
  pseudo = "";

  alive() {
    const shape = (/** @type {Element} */ el) => el.outerHTML.replace(/\d+/g, "0");
    return this.follow((node) => node instanceof Element && shape(node) === shape(this.node));
  }

  element() {
    return this.node;
  }

  style() {
    return getComputedStyle(this.node);
  }

  /** @returns {Concealment | null} */
  hidden() {
    const el = this.node;
    const style = this.style();
    const inside = () => elementsUnder(el).take(300);
    const hidden = hiddenBy(el);
    if (hidden && (hidden.final || !inside().some(inTopLayer))) return hidden;
    if (style.visibility !== "visible" && !inside().some((e) => e.checkVisibility({ visibilityProperty: true }))) {
      return { why: `${describe(el)} has visibility: ${style.visibility}`, final: false };
    }
    // A script may give an image its address only once it is scrolled to.
    if (isBrokenImage(el)) return { why: `the image ${describe(el)} did not load`, final: false };
    // A shut panel may still draw its border.
    const shut = style.overflow !== "visible" && ((el.clientHeight === 0 && el.scrollHeight > 4) || (el.clientWidth === 0 && el.scrollWidth > 4));
    return shut && el.hasChildNodes() && el !== document.body && el !== document.documentElement ? { why: `${describe(el)} is collapsed`, final: true } : null;
  }

  /** The boxes, and the places around them in which alone the element may show. @returns {Rect[]} */
  bounds() {
    const reach = reachOfFrame(this.node);
    const frame = reach > 0 ? [grownBy(reach, this.node.getBoundingClientRect())] : [];
    // A closed drawer is not seen by the handle that it generates.
    const isOnlyAHost = this.style().overflow === "visible" && !paintsWithin(this.style());
    return [...this.boxes(), ...frame, ...(isOnlyAHost ? generatedOutside(this.node).map(rectOf) : [])];
  }

  /** @returns {Rect[]} */
  boxes() {
    const own = this.node.getBoundingClientRect();
    const rects = [...this.node.getClientRects()];
    const clips = this.style().overflow !== "visible";
    let first = own.height > innerHeight / 2; // a tall box may be blank but for some content far down
    for (const el of elementsUnder(this.node).take(300)) {
      const leaf = el.childElementCount === 0;
      const r = el.getClientRects().length || !leaf ? el.getBoundingClientRect() : rangeOf(el).getBoundingClientRect();
      const outside = r.left < own.left - 1 || r.top < own.top - 1 || r.right > own.right + 1 || r.bottom > own.bottom + 1;
      if (r.width * r.height === 0 || rects.length >= 20) continue;
      if (outside ? !clips || escapesClip(el, this.node) : first && leaf && el !== this.node) {
        rects.unshift(r);
        first = false;
      }
    }
    if (own.width * own.height === 0 && !clips) rects.push(rangeOf(this.node).getBoundingClientRect());
    // A line of an SVG drawing has no thickness but its stroke.
    const pad = this.node instanceof SVGGeometryElement ? 1 : 0;
    return rects.map((r) => grownBy(pad, r)).filter((r) => r[2] * r[3] > 0);
  }

  /** @returns {Unit[]} */
  units() {
    return this.bounds().map((rect) => ({ rect }));
  }
}

/** @typedef {TextPiece | LabelPiece | BoxPiece} Piece */
