// Prepares the window for each tile of the full-page picture.

/** The window and the area that a person can scroll it over, in CSS pixels. */
function pageArea() {
  const panel = picturedPanel();
  if (panel) return panelArea(panel);
  const root = rootScroller();
  const [sideways, down] = rootAxes();
  const view = zoomedViewport() ? shownArea().slice(2) : [root.clientWidth || innerWidth, Math.min(root.clientHeight || innerHeight, innerHeight)];
  const unscrolled = canPan() ? [innerWidth, innerHeight] : view;
  // A zoomed page's width is rounded up, which is no reason for a second column of tiles.
  const width = sideways && root.scrollWidth > view[0] + (zoomedViewport() ? 1.5 : 0) ? root.scrollWidth : unscrolled[0];
  const rightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const left = !sideways ? scrollX : rightToLeft ? view[0] - width : 0;
  return {
    page: [left, down ? 0 : scrollY, width, down ? Math.max(root.scrollHeight, view[1]) : unscrolled[1]],
    view: [...shownCorner(), ...view],
  };
}

/** The page as if a panel were as tall as its content. @param {Element} panel */
function panelArea(panel) {
  const range = panel.scrollHeight - Math.min(panel.clientHeight, Math.round(panel.getBoundingClientRect().height));
  const fromBottom = panel.scrollTop < 0 || getComputedStyle(panel).flexDirection === "column-reverse";
  const [, , width, height] = shownArea();
  return {
    page: [0, fromBottom ? -range : 0, width, height + range],
    view: [0, panel.scrollTop, width, height],
    panel: panelWindow(panel),
  };
}

/** @param {Element} el */
function isInWindow(el) {
  return inViewport(rectOf(el.getBoundingClientRect()));
}

class Tiling {
  #panel = picturedPanel();
  #scroller = this.#panel ?? rootScroller();
  /** @type {Map<Element, () => void>} */ #pinned = new Map();
  #earlier = new Set(runningAnimations([]));
  #tiles = 0;
  #patientTiles = 0;
  #large = false;
  #timer = 0;
  #height = this.#scroller.scrollHeight;
  #scrolling = false;
  #reacted = false;
  /** True once the page has shown that it needs a moment after each scroll. */
  #patient = false;
  /** True if the page has changed since the latest scroll. */
  #changed = false;
  /** A virtual list redraws its rows a moment after it is scrolled. */
  #reactions = new MutationObserver((changes) => {
    this.#changed = true;
    this.#reacted ||= this.#scrolling || changes.some(({ type, target }) => type === "childList" && this.#panel?.contains(target));
  });
  /** Scroll handlers run just before the frame's animation callbacks. */
  #onScroll = () => {
    this.#scrolling = true;
    requestAnimationFrame(() => void (this.#scrolling = false));
  };

  constructor() {
    tiledPanel = this.#panel;
    addEventListener("scroll", this.#onScroll, true);
    this.#reactions.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  /** Fixed and sticky boxes belong in the picture once. A layer over the whole window stays: it is what a person sees. */
  #pin() {
    let count = 0;
    for (const el of elementsUnder(rootElement())) {
      count++;
      const { position, contentVisibility } = getComputedStyle(el);
      this.#patient ||= contentVisibility === "auto" || el.shadowRoot !== null;
      if (this.#pinned.has(el) || (position !== "fixed" && position !== "sticky")) continue;
      if (this.#panel && holds(el, this.#panel)) continue;
      const box = el.getBoundingClientRect();
      if (position === "sticky") {
        const loose = el.animate({ top: ["auto", "auto"], bottom: ["auto", "auto"] }, { id: OURS, duration: 60000 });
        this.#pinned.set(el, () => loose.cancel());
      } else if (box.width < innerWidth * 0.9 || box.height < innerHeight * 0.9 || !paints(el)) {
        this.#pinned.set(el, hideElement(el));
      }
    }
    this.#large = count > 3000;
  }

  /** Whether the page looks the same wherever and whenever it is scrolled to: nothing in it is fixed, moves or loads late. */
  isPlain() {
    const moving = /fixed|sticky|content-visibility|-timeline/;
    if (this.#panel || document.getAnimations().length || [...document.images].some((img) => !img.complete)) return false;
    if (selectAll([document], "[loading=lazy], iframe, embed, object, canvas, video, dialog, [popover]").length) return false;
    if (selectAll([document], "[style]").some((el) => moving.test(el.getAttribute("style") ?? ""))) return false;
    return !moving.test(styleSheetText([document]) ?? "fixed") && !selectAll([document], "*").some(shadowOf);
  }

  /** Whether the page answered the latest scroll, so that a tile taken straight after it may lack something. From then on it gets time. */
  cameTooSoon() {
    if (this.#patient) return false;
    const entering = runningAnimations([]).some((animation) => !this.#earlier.has(animation) && animation.id !== OURS);
    this.#patient = this.#changed || entering || this.#loadingImages().length > 0;
    return this.#patient;
  }

  #loadingImages() {
    return [...document.images].filter((img) => !img.complete && isInWindow(img));
  }

  /** Scrolls to a tile, and waits for what loads late. @param {number} x @param {number} y */
  async show(x, y) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), 10000);
    scrollElement(this.#scroller, this.#panel?.scrollLeft ?? x, y);
    this.#changed = false;
    // What these draw is seen by no mutation observer.
    this.#patient ||= selectAll([document], "canvas, video, iframe, embed, object, [loading=lazy]").some(isInWindow);
    if (this.#tiles === 0 && !(isVast() && this.isPlain())) this.#pin();
    if (this.#patient) await nextFrame();
    // A header may turn fixed only once the page scrolls. On a large page, looking again for every tile costs too much.
    if (this.#patient && (this.#patientTiles++ < 2 || !this.#large)) this.#pin();
    this.#tiles++;
    for (const animation of runningAnimations([])) {
      // What scrolling reveals is pictured at the end of its entrance.
      if (!this.#earlier.has(animation) && !isEndless(animation) && animation.id !== OURS && animation.playbackRate) animation.finish();
    }
    const loading = this.#loadingImages();
    if (loading.length) await Promise.race([Promise.allSettled(loading.map((img) => img.decode())), sleep(700)]);
    const frames = [...document.querySelectorAll("iframe")].filter(isInWindow);
    if (frames.length) await sleep(frames.some((frame) => frame.loading === "lazy") ? 400 : 100);
  }

  /** Puts the page back, and reports whether being scrolled changed it. */
  end() {
    clearTimeout(this.#timer);
    removeEventListener("scroll", this.#onScroll, true);
    this.#reactions.disconnect();
    for (const undo of this.#pinned.values()) undo();
    this.#pinned.clear();
    scrollBack();
    tiledPanel = null;
    return this.#reacted || this.#scroller.scrollHeight > this.#height;
  }
}

/** Scrolls through the page and back, so that what loads only when it comes near does load. @param {number} ms */
async function sweep(ms) {
  const { page, view } = pageArea();
  const panel = picturedPanel();
  const scroller = panel ?? rootScroller();
  const end = performance.now() + ms;
  const stride = Math.max(panel?.clientHeight ?? view[3], page[3] / 30);
  for (let y = stride; page[3] > view[3] && y < page[3] + stride && performance.now() < end; y += stride) {
    scrollElement(scroller, scrollOf(scroller)[0], page[1] + y);
    await nextFrame();
  }
  scrollBack();
}
