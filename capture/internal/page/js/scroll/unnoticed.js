// Scrolling that the page does not hear of, for a search that needs hit tests and no pictures.

const SCROLL_EVENTS = ["scroll", "scrollend"];

/** Settles once the page hears of scrolling again. @type {Promise<unknown>} */
let scrollEventsResume = Promise.resolve();

/**
 * Runs work that scrolls, and scrolls back before a frame is drawn. The events that
 * follow are kept from the page, where they would close a menu although nothing has moved.
 * @template T @param {() => T} work
 */
function scrollUnnoticed(work) {
  try {
    return work();
  } finally {
    if (scrollBack()) {
      const swallow = (/** @type {Event} */ event) => event.stopImmediatePropagation();
      for (const type of SCROLL_EVENTS) addEventListener(type, swallow, true);
      scrollEventsResume = nextFrame().then(() => SCROLL_EVENTS.forEach((type) => removeEventListener(type, swallow, true)));
    }
  }
}
