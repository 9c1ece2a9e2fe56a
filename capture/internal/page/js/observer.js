// The observer of one frame: every call that Go makes. It runs in an isolated
// world, where the page's scripts can replace nothing.

/** @typedef {{segment: number, start: number, end: number}} Span */
/** @typedef {{scan: Scan, pieces: Piece[], watch: Watch}} Reading */

/** Tells Go that the page has changed under a look, which is then tried again. Any other exception is a fault of ours. */
class PageChanged extends Error {}

class Observer {
  /** The last few readings, since one is still in use while the next is made. @type {Map<number, Reading>} */
  #readings = new Map();
  /** @type {Reading | null} */
  #latest = null;
  /** Elements that Playwright's selectors handed over, by token. @type {Map<string, Element[]>} */
  #handed = new Map();
  /** @type {Tiling | null} */
  #tiling = null;

  /** Playwright's world cannot share a variable with this one, but an event reaches both. @param {Event} event */
  #receive = (event) => {
    const token = String(/** @type {CustomEvent} */ (event).detail);
    const el = event.composedPath()[0];
    if (!this.#handed.has(token)) this.#handed.set(token, []);
    if (el instanceof Element) this.#handed.get(token)?.push(el);
  };

  /** @param {number} id */
  #reading(id) {
    const reading = this.#readings.get(id);
    if (!reading) throw new PageChanged();
    return reading;
  }

  /** @param {number} id @param {number[]} indexes */
  #pieces(id, indexes) {
    const { pieces } = this.#reading(id);
    return indexes.map((index) => pieces[index]);
  }

  /** @param {number} id @param {Piece} piece */
  #keep(id, piece) {
    const alive = piece.alive();
    return { piece: this.#reading(id).pieces.push(piece) - 1, element: alive ? describe(piece.element()) : "", hidden: alive ? piece.hidden() : null };
  }

  /** @param {ShadowRoot} root */
  addClosedRoot(root) {
    if (this.#latest && !closedRoots.has(root.host)) this.#latest.scan.mayLackRoots = true;
    addClosedRoot(root);
  }

  /** @param {Element} el @param {string} pseudo @param {string} text */
  addLaidOut(el, pseudo, text) {
    addLaidOut(el, pseudo, text);
  }

  /**
   * Starts a reading of the document, and forgets all others but one. If a large document has
   * not changed since the latest reading, its segments are not read or sent again.
   * @param {{id: number, keep: number, withText: boolean, channel: string}} request @param {boolean} laidOutAlready @param {number} known The latest reading that Go has.
   */
  read({ id, keep, withText, channel }, laidOutAlready, known) {
    const reused = this.#latest && this.#readings.get(known) === this.#latest ? this.#reusableScan(withText) : null;
    for (const [old, { watch }] of this.#readings) {
      watch.end();
      if (old !== keep) this.#readings.delete(old);
    }
    this.#handed.clear();
    if (!laidOutAlready && !reused) laidOut = new WeakMap();
    addEventListener(channel, this.#receive, true);
    const scan = reused ?? new Scan(withText);
    this.#latest = { scan, pieces: [], watch: new Watch(scan.roots) };
    this.#readings.set(id, this.#latest);
    const navigation = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
    return {
      // Firefox's page for an address that it cannot reach has that very address as its location.
      url: /^about:(net|cert)error/.test(native(Document, "documentURI", document)) ? "about:neterror" : location.href,
      title: this.title(),
      status: navigation?.responseStatus ?? 0,
      tookMs: scan.tookMs,
      unchanged: reused !== null,
      ...(!reused && { texts: scan.segments.map((segment) => segment.text.toWellFormed()), flags: scan.flags, shown: scan.shown, needsLayout: scan.needsLayout }),
      passwords: scan.passwords,
      frames: scan.frames.map((owner) => ({ element: describe(owner), segment: scan.spans.get(owner)?.[0] ?? 0, hidden: new BoxPiece(owner).hidden() })),
    };
  }

  /** @param {boolean} withText */
  #reusableScan(withText) {
    const { scan, watch } = this.#latest ?? {};
    const current = scan?.state && !watch?.stirred && (scan.withText || !withText) && !scan.mayLackRoots && scan.state === silentState(scan.roots);
    return current ? scan : null;
  }

  /** Waits, for at most ms, until something happens that may change the document, and reports whether it has. @param {number} ms */
  awaitChange(ms) {
    return this.#latest?.watch.awaitStir(ms) ?? true;
  }

  title() {
    return native(Document, "title", document);
  }

  /** Whether the document has changed since a reading. @param {number} id */
  changed(id) {
    const { watch, scan } = this.#reading(id);
    return watch.mutated || watch.controls !== controlStates(scan.roots);
  }

  /** The rectangles in the window that pieces may paint. @param {number} id @param {number[]} indexes */
  outlines(id, indexes) {
    return this.#pieces(id, indexes).flatMap((piece) => {
      if (!piece.alive() || hiddenBy(piece.node)?.final || effectsOn(piece.node).opacity === 0) return [];
      if (piece instanceof TextPiece) return [...piece.range().getClientRects()].map(rectOf).filter(inViewport);
      return (piece instanceof BoxPiece ? piece.boxes() : piece.bounds()).filter(inViewport);
    });
  }

  /** @param {number} id @param {number} index */
  frameOwner(id, index) {
    return this.#reading(id).scan.frames[index];
  }

  /**
   * Hands over the matches of a CSS selector, and counts them. Returns null where
   * Playwright might find others: it looks into shadow roots, and reads more than CSS.
   * @param {string} css @param {string} token
   */
  select(css, token) {
    /** @type {(selector: string) => Element[]} */
    const all = (selector) => [...native(Document, "querySelectorAll", document).call(document, selector)];
    if (!CSS.supports(`selector(${css})`) || this.#latest?.scan.roots.some((root) => root instanceof ShadowRoot && root.mode === "open")) return null;
    const matches = all(css);
    this.#handed.set(token, matches);
    return matches.length;
  }

  /** Takes the elements handed over under a token. @param {number} id @param {string} token @param {Question} question @param {number} limit */
  takeElements(id, token, question, limit) {
    const { scan } = this.#reading(id);
    const elements = new Set(this.#handed.get(token));
    return [...elements].slice(0, limit).map((el) => {
      // A drawing that is itself a match must not be counted a second time for its control.
      const drawing = question.asDrawn ? drawingOf(el) : el;
      const shown = elements.has(drawing) ? el : drawing;
      const piece = new BoxPiece(shown);
      drawnControls.set(piece, el);
      const doubt = isBrokenImage(el) && !hiddenBy(el) && el.clientWidth > 1 ? `${describe(el)} takes its place in the page, but did not load` : undefined;
      return {
        ...this.#keep(id, piece),
        ...heldBy(el, question),
        element: describe(el),
        doubt: doubt ?? (shown === el && question.asDrawn ? doubtAboutToggle(el) : undefined),
        span: scan.spanOf(el),
        names: question.named ? namesOf(el) : undefined,
        noArea: question.measured ? piece.bounds().length === 0 : undefined,
      };
    });
  }

  /** Where in the window a click reaches a piece's element. @param {number} id @param {number} index */
  clickPoints(id, index) {
    const [piece] = this.#pieces(id, [index]);
    if (!piece.alive()) throw new PageChanged();
    return clickPoints(piece.element(), drawnControls.get(piece));
  }

  /** At which of some points of a frame's window a click reaches the frame. @param {number} id @param {number} index @param {Point[]} points */
  frameClickPoints(id, index, points) {
    const owner = this.frameOwner(id, index);
    const outer = points.map(([x, y]) => /** @type {Point} */ (outerRect(owner, [x, y, 0, 0]).slice(0, 2)));
    return reachablePoints(owner, outer, (hit) => hit === owner);
  }

  /** A piece's element, for the engine to ask about. @param {number} id @param {number} index */
  elementOf(id, index) {
    return this.#pieces(id, [index])[0].element();
  }

  /**
   * What no reading has of a piece's element, or of the document if index is -1: the largest picture
   * that may hold text, with the share of the element that it takes, and a virtual list.
   * @param {number} id @param {number} index @param {boolean} withUnread
   */
  undrawn(id, index, withUnread) {
    const { scan, pieces } = this.#reading(id);
    const root = pieces[index]?.element() ?? rootElement();
    const { width, height } = root.getBoundingClientRect();
    scan.virtualLists ??= virtualLists(scan);
    const unread = withUnread ? (scan.unreadTexts ??= unreadTexts(scan.roots)) : [];
    const list = scan.virtualLists.find((el) => holds(root, el));
    return {
      picture: picturesOfText(root, scan),
      area: index < 0 ? innerWidth * innerHeight : Math.min(width, innerWidth) * Math.min(height, innerHeight),
      list: list && describe(list),
      unread: unread.filter(({ by }) => holds(root, by)).map(({ by, text }) => ({ element: describe(by), text })),
    };
  }

  /** Makes a piece of each picture in a piece's element, or in the document if index is -1. @param {number} id @param {number} index @param {number} limit */
  takePictures(id, index, limit) {
    const { scan, pieces } = this.#reading(id);
    const root = pieces[index]?.element() ?? rootElement();
    return picturesUnder(root, scan).slice(0, limit).map((el) => ({ ...this.#keep(id, picturePiece(el, root)), video: el.localName === "video", tiles: tilesOf(el).length }));
  }

  /** @param {number} id @param {number[]} indexes */
  picturePlaces(id, indexes) {
    return this.#pieces(id, indexes).map(placeOfPicture);
  }

  /** @param {number} id @param {number} index @param {Rect} rect */
  overPicture(id, index, rect) {
    return overPicture(this.#pieces(id, [index])[0], rect, this.#reading(id).scan);
  }

  /** @param {number} id @param {number} index @param {Rect} rect */
  keepDrawnSecret(id, index, rect) {
    return keepDrawnSecret(this.#pieces(id, [index])[0].element(), rect);
  }

  drawnSecrets() {
    return drawnSecretRects();
  }

  /** The virtual list that any of some pieces is in. @param {number} id @param {number[]} indexes */
  virtualListHolding(id, indexes) {
    const list = this.#reading(id).scan.virtualLists?.find((el) => this.#pieces(id, indexes).some((piece) => piece.node !== el && holds(el, piece.node)));
    return list ? describe(list) : "";
  }

  /** Makes a piece of each span of each occurrence. @param {number} id @param {Span[][]} occurrences @param {boolean} anyDigits */
  takeText(id, occurrences, anyDigits) {
    const { scan } = this.#reading(id);
    return occurrences.map((spans) => {
      const pieces = spans.map(({ segment: index, start, end }) => {
        const { node, text } = scan.segments[index];
        return this.#keep(id, node instanceof Text ? new TextPiece(node, text, start, end, anyDigits, scan.places) : new LabelPiece(scan.segments[index], start, end));
      });
      // What holds for the occurrence as a whole goes with its first piece.
      return [{ ...pieces[0], ...(!pieces[0].hidden && remarksOn(spans, scan)) }, ...pieces.slice(1)];
    });
  }

  /** Makes a piece of each element that draws a text which no reading has, with that text as its value. @param {number} id */
  takeDrawnOutsideText(id) {
    return drawnOutsideText(this.#reading(id).scan.roots).map(({ el, text }) => ({ ...this.#keep(id, new BoxPiece(el)), value: text }));
  }

  /** All of the document's session storage. */
  sessionEntries() {
    return Object.entries(sessionStorage);
  }

  /** The names that a target could have meant: ids and classes, or test ids. @param {boolean} testIds */
  names(testIds) {
    const names = new Set();
    for (const el of elementsUnder(rootElement())) {
      if (testIds) names.add(el.getAttribute("data-testid") ?? "");
      else for (const name of [`#${el.getAttribute("id") ?? ""}`, ...[...el.classList].map((c) => `.${c}`)]) names.add(name);
    }
    return [...names].filter((name) => name.length > 1);
  }

  /** @param {"local" | "session"} area @param {string} key */
  storage(area, key) {
    return (area === "session" ? sessionStorage : localStorage).getItem(key);
  }

  /**
   * Says where pieces are; units are given only for those in the window. With
   * rest, it first waits for them to come to rest and holds endless animations.
   * @param {number} id @param {number[]} indexes @param {boolean} rest
   */
  async locate(id, indexes, rest) {
    const pieces = this.#pieces(id, indexes);
    // In a crowd, an element far from the window is not searched for parts that lie outside it. The first piece is the one being pursued.
    const far = (/** @type {Piece} */ piece) => pieces.length > 50 && piece !== pieces[0] && piece instanceof BoxPiece && isFarFromWindow(piece.node);
    const near = (/** @type {Piece} */ piece) => piece.alive() && !far(piece) && piece.bounds().some(inViewport);
    if (rest && runningAnimations(pieces.map((piece) => piece.node)).length) {
      await waitForRest(pieces.filter(near), 1200);
      await holdEndless(pieces.filter(near));
    }
    const mayBeFrosted = rest && pieces.some(frostingEscapesPictures) && this.#reading(id).scan.mayUse("backdrop-filter");
    return pieces.map((piece) => {
      if (!near(piece)) return { gone: !piece.alive() };
      return {
        ...effectsOn(piece.node),
        ...(mayBeFrosted && frostingEscapesPictures(piece) && frosting(piece)),
        ...(piece instanceof BoxPiece && rest && { content: contentOf(piece.node), spill: spillOf(piece.node) }),
        kind: piece.kind,
        hidden: piece.hidden(),
        units: piece.units(),
        ink: piece instanceof LabelPiece ? piece.ink : 0,
        outlined: isOutlined(piece.style()),
      };
    });
  }

  /** The window, and where each frame of a reading lies in it. @param {number} id */
  layout(id) {
    const frames = this.#reading(id).scan.frames.map((owner) => ({ ...frameWindow(owner), ...effectsOn(owner), ...(IN_FIREFOX && frosting(new BoxPiece(owner))) }));
    const [x, y, width, height] = shownArea();
    return { size: [width, height], pan: [x, y], zoom: zoomedViewport()?.scale ?? 1, pixelRatio: devicePixelRatio, scroll: pageScroll(), innerScrolled: isInnerScrolled(), frames };
  }

  /** A frame in another process draws on its own time, so there the marks are waited for. @param {number} id @param {number[]} indexes @param {boolean} bright */
  async mark(id, indexes, bright) {
    mark(this.#pieces(id, indexes), bright);
    if (window !== top) await nextFrame();
  }

  async unmark() {
    const marked = undoMarks.length > 0;
    unmark();
    releaseEndless();
    if (marked && window !== top) await nextFrame();
  }

  /** Scrolls to a unit of a piece. @param {number} id @param {number} index @param {number} unit @param {number} fraction @param {boolean} locked */
  async reveal(id, index, unit, fraction, locked) {
    const [piece] = this.#pieces(id, [index]);
    /** @returns {Rect} */
    const measure = () => (piece.alive() ? piece.units()[unit]?.rect : null) ?? [0, 0, 0, 0];
    let moved = false;
    // Content that is skipped until it is near takes its real size only after a scroll.
    for (let tries = 0; tries < 4 && reveal(piece.node, measure, fraction, locked); tries++) {
      moved = true;
      const target = measure();
      await nextFrame();
      if (Math.abs(measure()[1] - target[1]) < 40) break;
    }
    return { moved, rect: measure() };
  }

  /** Scrolls to a rectangle of a frame's window. @param {number} id @param {number} index @param {Rect} inner @param {number} fraction @param {boolean} locked */
  async revealFrame(id, index, inner, fraction, locked) {
    const owner = this.frameOwner(id, index);
    const measure = () => outerRect(owner, inner);
    const moved = reveal(owner, measure, fraction, locked);
    if (moved) await nextFrame();
    return { moved, rect: measure() };
  }

  /** Leaves the document as a look found it. */
  async restore() {
    dropHighlightSheets();
    endStillness();
    if (scrollBack()) await nextFrame();
  }

  /** Why a unit of a piece is not seen. @param {number} id @param {number} index @param {number} unit */
  explain(id, index, unit) {
    const [piece] = this.#pieces(id, [index]);
    if (!piece.alive()) return { why: "" };
    const rect = piece instanceof LabelPiece ? rectOf(piece.node.getBoundingClientRect()) : piece.units()[unit]?.rect;
    const hidden = piece.hidden();
    if (hidden || !rect || (rect[2] * rect[3] === 0 && !(piece instanceof LabelPiece))) return { why: hidden?.why ?? "it has no size" };
    return { why: explainAt(piece.element(), rect, piece instanceof TextPiece), rect };
  }

  /** Why a rectangle of a frame's window is not seen. @param {number} id @param {number} index @param {Rect} inner */
  explainFrame(id, index, inner) {
    const owner = this.frameOwner(id, index);
    const rect = outerRect(owner, inner);
    return { why: new BoxPiece(owner).hidden()?.why ?? explainAt(owner, rect, false), rect };
  }

  /** For each piece that is seen, what it is seen behind and what is wrong with it. @param {number} id @param {{piece: number, dimmed: boolean, strayInk: boolean}[]} seen @param {number} zoom */
  review(id, seen, zoom) {
    const { scan, pieces } = this.#reading(id);
    return seen.map(({ piece: index, dimmed, strayInk }) => {
      const piece = pieces[index];
      const rect = piece.alive() && piece.bounds().find(inViewport);
      return rect ? { behind: behind(piece.element(), rect, scan.modals, dimmed), flaw: flawOf(piece, scan, strayInk) ?? zoomFlaw(piece, zoom) } : {};
    });
  }

  /** Why a person may read a piece of text that is not seen. @param {number} id @param {number} index */
  doubtAboutText(id, index) {
    const [piece] = this.#pieces(id, [index]);
    return (piece instanceof TextPiece && piece.alive() && doubtAboutClearText(piece.element(), piece.bounds()[0])) || "";
  }

  /**
   * Why a person may read a text that no style hides, although no mark showed on it.
   * @param {number} id @param {number} index @param {boolean} unexplained Whether nothing was found that covers it or cuts it off.
   */
  doubtAboutMarks(id, index, unexplained) {
    const [piece] = this.#pieces(id, [index]);
    const ticker = piece.alive() && tickerAround(piece.node);
    if (ticker) return `it is in ${describe(ticker)}, which moves without end and may bring it into view`;
    return IN_FIREFOX && unexplained && !(piece.alive() && isUnderOwnChild(piece)) ? "nothing was found that hides it, and Firefox does not paint our marks on every kind of text" : "";
  }

  /** What a frame is seen behind. @param {number} id @param {number} index */
  frameBehind(id, index) {
    const owner = this.frameOwner(id, index);
    return behind(owner, rectOf(owner.getBoundingClientRect()), this.#reading(id).scan.modals, true);
  }

  /** For each of some pieces, whether nothing that paints lies over it at a point. @param {number} id @param {{index: number, x: number, y: number}[]} points */
  onTop(id, points) {
    const { scan, pieces } = this.#reading(id);
    return allOnTop(points.map(({ index, x, y }) => ({ el: pieces[index].element(), x, y })), scan);
  }

  /** The same for frames. @param {number} id @param {{index: number, x: number, y: number}[]} points */
  framesOnTop(id, points) {
    return allOnTop(points.map(({ index, x, y }) => ({ el: this.frameOwner(id, index), x, y })), this.#reading(id).scan);
  }

  /** @param {number} id */
  beginStillness(id) {
    return beginStillness(this.#reading(id).scan.roots);
  }

  scrollToTop() {
    scrollElement(rootScroller(), 0, 0);
    return nextFrame();
  }

  /** A piece's own box. @param {number} id @param {number} index */
  box(id, index) {
    const [piece] = this.#pieces(id, [index]);
    const box = rectOf(piece.element().getBoundingClientRect());
    return box[2] * box[3] > 0 ? box : piece.bounds()[0];
  }

  /** An element's box, and whether its middle is scrolled out of a box around it or lies under something. @param {number} id @param {number} index */
  placeOf(id, index) {
    const el = this.#pieces(id, [index])[0].element();
    if (hiddenBy(el)?.final) return {};
    const box = el.getBoundingClientRect();
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    const { present, covers } = hitTest(el, x, y);
    return { box: rectOf(box), clipped: !present && clippedAt(el, x, y, false) !== "", covered: covers.length > 0 };
  }

  /** Scans a piece, or else a context that the frame around gave, or else the document. @param {number} id @param {number} index @param {unknown} context @param {object} options */
  scanPart(id, index, context, options) {
    const { scan, pieces } = this.#reading(id);
    return scanPart(pieces[index]?.element() ?? context ?? document, options, scan.frames);
  }

  /** @param {unknown[]} parts @param {object} options */
  finishScan(parts, options) {
    return finishScan(parts, options);
  }

  /** Where an element that axe-core named is, and which frame it owns, if any. @param {number} id @param {unknown} selector */
  findScanned(id, selector) {
    const el = axeCore().utils.shadowSelect(selector);
    return { frame: this.#reading(id).scan.frames.indexOf(el), rect: rectOf(el.getBoundingClientRect()) };
  }

  /**
   * Searches a piece, or the document if index is -1, for what looks broken, and says which frames are to be searched as well.
   * @param {number} id @param {number} index @param {number[]} ignored @param {InspectionRequest} request
   */
  async inspect(id, index, ignored, request) {
    const { scan, pieces } = this.#reading(id);
    const inspection = new Inspection(scan.withText ? scan : new Scan(true), pieces[index]?.element(), this.#pieces(id, ignored).map((piece) => piece.element()), request);
    if (inspection.isAllIgnored()) return { allIgnored: true };
    await inspection.run();
    return {
      defects: inspection.defects.map((defect) => ({ ...defect, piece: pieces.push(defect.piece) - 1 })),
      more: inspection.more,
      unfinished: inspection.unfinished,
      frames: inspection.framesThatShow(scan.frames).map((owner) => ({ index: scan.frames.indexOf(owner), selector: shortSelector(owner) })),
    };
  }

  /** The rectangle of a defect's characters, or of its element. @param {number} id @param {number} index */
  defectBox(id, index) {
    const [piece] = this.#pieces(id, [index]);
    if (!piece.alive()) throw new PageChanged();
    return piece instanceof TextPiece ? piece.bounds()[0] : rectOf(piece.element().getBoundingClientRect());
  }

  pageArea() {
    return { ...pageArea(), overflow: describeOverflow() };
  }

  /** Whether a picture of the window that was taken since a reading can serve as a tile. @param {number} id */
  viewsAreTiles(id) {
    return !this.#reading(id).watch.mutated && (this.#tiling ??= new Tiling()).isPlain();
  }

  /** @param {number} x @param {number} y */
  showTile(x, y) {
    return (this.#tiling ??= new Tiling()).show(x, y);
  }

  tileCameTooSoon() {
    return this.#tiling?.cameTooSoon() ?? false;
  }

  endTiles() {
    const changed = this.#tiling?.end() ?? false;
    this.#tiling = null;
    return changed;
  }

  /** @param {number} ms */
  sweep(ms) {
    return sweep(ms);
  }
}

/** A rectangle of a frame's window, in its owner's window. @param {Element} owner @param {Rect} inner @returns {Rect} */
function outerRect(owner, inner) {
  const { rect, scale } = frameWindow(owner);
  return [rect[0] + inner[0] * scale, rect[1] + inner[1] * scale, inner[2] * scale, inner[3] * scale];
}
