// Prepares the window for each tile of the full-page picture.

/** The window and the area that a person can scroll it over, in CSS pixels. */
function pageArea() {
  const panel = picturedPanel();
  if (panel) return panelArea(panel);
  const root = rootScroller();
  const [sideways, down] = rootAxes();
  const view = [root.clientWidth || innerWidth, Math.min(root.clientHeight || innerHeight, innerHeight)];
  const width = sideways ? Math.max(root.scrollWidth, view[0]) : view[0];
  const rightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const left = !sideways ? scrollX : rightToLeft ? view[0] - width : 0;
  return {
    page: [left, down ? 0 : scrollY, width, down ? Math.max(root.scrollHeight, view[1]) : view[1]],
    view: [scrollX, scrollY, ...view],
  };
}

/** The page as if a panel were as tall as its content. @param {Element} panel */
function panelArea(panel) {
  const range = panel.scrollHeight - Math.min(panel.clientHeight, Math.round(panel.getBoundingClientRect().height));
  const fromBottom = panel.scrollTop < 0 || getComputedStyle(panel).flexDirection === "column-reverse";
  return {
    page: [0, fromBottom ? -range : 0, innerWidth, innerHeight + range],
    view: [0, panel.scrollTop, innerWidth, innerHeight],
    panel: panelWindow(panel),
  };
}

class Tiling {
  #panel = picturedPanel();
  #scroller = this.#panel ?? rootScroller();
  /** @type {Map<Element, () => void>} */ #pinned = new Map();
  #earlier = new Set(runningAnimations([]));
  #tiles = 0;
  #large = false;
  #timer = 0;
  #height = this.#scroller.scrollHeight;
  #scrolling = false;
  #reacted = false;
  /** A virtual list redraws its rows a moment after it is scrolled. */
  #reactions = new MutationObserver((changes) => {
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
    for (const el of elementsUnder(document.documentElement)) {
      count++;
      const position = getComputedStyle(el).position;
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

  /** Scrolls to a tile, waits for what loads late, and returns where the window is. @param {number} x @param {number} y */
  async show(x, y) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), 10000);
    scrollElement(this.#scroller, this.#panel?.scrollLeft ?? x, y);
    await nextFrame();
    // A header may turn fixed only once the page scrolls. On a large page, looking again for every tile costs too much.
    if (this.#tiles++ < 2 || !this.#large) this.#pin();
    for (const animation of runningAnimations([])) {
      // What scrolling reveals is pictured at the end of its entrance.
      if (!this.#earlier.has(animation) && !isEndless(animation) && animation.id !== OURS && animation.playbackRate) animation.finish();
    }
    const shown = (/** @type {Element} */ el) => inViewport(rectOf(el.getBoundingClientRect()));
    const loading = [...document.images].filter((img) => !img.complete && shown(img));
    if (loading.length) await Promise.race([Promise.allSettled(loading.map((img) => img.decode())), sleep(700)]);
    const frames = [...document.querySelectorAll("iframe")].filter(shown);
    if (frames.length) await sleep(frames.some((frame) => frame.loading === "lazy") ? 400 : 100);
    return pageScroll();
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
