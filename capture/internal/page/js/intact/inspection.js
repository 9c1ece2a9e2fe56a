// The search for what looks broken in one document. Each rule picks suspects from the layout, which is
// cheap. A suspect becomes a defect only if it shows once the page is scrolled to it.

/**
 * Something that may look broken. Its piece is the place to show. confirm is asked with the piece in the window.
 * @typedef {{element: Element, message: string, piece: Piece, confirm?: () => boolean}} Suspect
 */
/** @typedef {{kind: string, message: string, selector: string, piece: Piece, height: number}} Defect */
/** @typedef {{kinds: string[], failed: string[], budgetMs: number, perKind: number}} InspectionRequest */

/** The heights in the window at which a suspect is tried, since a fixed bar may lie over any one of them. */
const SUSPECT_HEIGHTS = [0.5, 0.02, 0.98];

class Inspection {
  /** @type {Defect[]} */ defects = [];
  /** How many defects there are beyond those. */ more = 0;
  /** What could not be searched, if anything. */ unfinished = "";
  clips = new Clips();

  /** @type {TextLine[] | undefined} */ #lines;
  /** @type {Element[] | undefined} */ #elements;
  /** @type {Element[]} */ #shownFrames = [];
  /** @type {Map<Element, boolean>} */ #covered = new Map();

  /** @param {Scan} scan A reading with text. @param {Element | undefined} target @param {Element[]} ignored @param {InspectionRequest} request */
  constructor(scan, target, ignored, request) {
    this.scan = scan;
    this.root = target ?? rootElement();
    this.ignored = new Set(ignored);
    this.request = request;
    /** The addresses whose latest request failed. */
    this.failed = new Set(request.failed);
    this.deadline = performance.now() + request.budgetMs;
  }

  /** Whether the search covers an element: it is in the target, and in nothing that is ignored. @param {Element | null} el @returns {boolean} */
  includes(el) {
    if (!el) return false;
    if (!this.#covered.has(el)) this.#covered.set(el, !this.isIgnored(el) && holds(this.root, el));
    return this.#covered.get(el) ?? false;
  }

  /** @param {Element} el */
  isIgnored(el) {
    return this.ignored.size > 0 && lineage(el).some((e) => this.ignored.has(e));
  }

  /** Whether nothing is left to search. */
  isAllIgnored() {
    return !this.includes(this.root === document.documentElement ? (document.body ?? this.root) : this.root);
  }

  /** Those of some frames that the search covers, and into which a person can look. @param {Element[]} owners */
  framesThatShow(owners) {
    return owners.filter((owner) => this.#shownFrames.includes(owner));
  }

  /** @param {Element} owner */
  #showsFrame(owner) {
    const { width, height } = owner.getBoundingClientRect();
    const piece = new BoxPiece(owner);
    const confirm = () => showsElement(owner) || getComputedStyle(owner).pointerEvents === "none";
    return Math.min(width, height) > 3 && this.includes(owner) && !piece.hidden() && heightThatConfirms({ piece, confirm }) !== undefined;
  }

  /** The elements that the search covers and that match a selector. @param {string} selector */
  select(selector) {
    return selectAll(this.scan.roots, selector).filter((el) => this.includes(el));
  }

  /** All the elements that the search covers. */
  get elements() {
    return (this.#elements ??= [...elementsUnder(this.root)].filter((el) => !this.isIgnored(el)));
  }

  /** Every line of text in the document that a person can see a part of. */
  get lines() {
    return (this.#lines ??= textLines(this));
  }

  /** Reports whether time is up, and notes that the search is then unfinished. */
  isLate() {
    if (performance.now() < this.deadline) return false;
    this.unfinished = "the page is too large to search in time; name a target, or ignore a large part of it";
    return true;
  }

  async run() {
    /** @type {Record<string, (inspection: Inspection) => Iterable<Suspect> | Promise<Suspect[]>>} */
    const rules = {
      "broken-stylesheet": brokenStyleSheets,
      "broken-image": brokenImages,
      "leftover-text": leftoverTexts,
      "missing-glyph": missingGlyphs,
      "overlapping-text": overlappingTexts,
      "spilled-text": spilledTexts,
      "cut-off-text": cutOffTexts,
      "covered-control": coveredControls,
      "sideways-scroll": sidewaysScroll,
    };
    for (const kind of this.request.kinds) {
      // All suspects are picked before any is scrolled to, so that their rectangles belong together.
      if (!this.isLate()) this.#confirm(kind, [...(await rules[kind](this))]);
    }
    this.#shownFrames = scrollUnnoticed(() => this.scan.frames.filter((owner) => this.#showsFrame(owner)));
    await scrollEventsResume;
  }

  /** @param {string} kind @param {Suspect[]} suspects */
  #confirm(kind, suspects) {
    // A hit test must find what ignores the pointer, but for the rule that is about the pointer.
    const exposed = kind !== "covered-control" && suspects.some((suspect) => suspect.confirm);
    const drop = exposed ? exposeToHitTests(suspects.map(({ element }) => element)) : null;
    /** An element has one defect of a kind, however many of its lines are affected. @type {Set<Element>} */
    const reported = new Set();
    try {
      scrollUnnoticed(() => {
        for (const suspect of suspects) {
          const height = reported.has(suspect.element) || (suspect.confirm && this.isLate()) ? undefined : heightThatConfirms(suspect);
          if (height === undefined) continue;
          if (reported.add(suspect.element).size > this.request.perKind) this.more++;
          else this.defects.push({ kind, message: suspect.message.toWellFormed(), selector: shortSelector(suspect.element), piece: suspect.piece, height });
        }
      });
    } finally {
      drop?.();
    }
  }
}

/** The first height in the window at which something shows as it is suspected to, if any. @param {Pick<Suspect, "piece" | "confirm">} suspect */
function heightThatConfirms({ piece, confirm }) {
  if (!confirm) return SUSPECT_HEIGHTS[0];
  return SUSPECT_HEIGHTS.find((height) => {
    bringIntoView(piece, height);
    return confirm();
  });
}

/** @param {Piece} piece @param {number} height */
function bringIntoView(piece, height) {
  return reveal(piece.node, () => piece.bounds()[0] ?? rectOf(piece.element().getBoundingClientRect()), height, false);
}

/** A selector by which a person finds an element, and can ignore it. It may match others of the same sort. @param {Element} el */
function shortSelector(el) {
  /** @type {string[]} */
  const steps = [];
  for (const e of lineage(el).filter((e) => !(e instanceof HTMLSlotElement)).take(3)) {
    const id = e.getAttribute("id");
    const name = native(Element, "localName", e);
    if (steps.length && (name === "body" || name === "html")) break;
    steps.unshift(id ? `#${CSS.escape(id)}` : [name, ...[...e.classList].slice(0, 2).map((c) => CSS.escape(c))].join("."));
    if (id) break;
  }
  return steps.join(" ");
}

/** A text for a message: on one line, short and in quotes. @param {string} text */
function excerptOf(text) {
  const line = text.replace(/\s+/g, " ").trim();
  return `"${line.length > 60 ? `${line.slice(0, 59)}…` : line}"`;
}
