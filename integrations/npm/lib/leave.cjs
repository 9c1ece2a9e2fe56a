"use strict";

// When any DevTools session leaves a page, Chromium resets the page's media type and navigator.onLine, whoever
// had emulated them. A session that stays resets them in each new document. This file keeps the test's values.

const { setTimeout: delay } = require("node:timers/promises");
const { ignore, send } = require("./session.cjs");

/** @import { Page, Session } from "./peer.js" */

const readEmulation = '({ print: matchMedia("print").matches, offline: !navigator.onLine })';
const awaitOnline = 'navigator.onLine || new Promise((resolve) => addEventListener("online", resolve, { once: true }))';

/** How long leaving waits for a page that has stopped answering. */
const patienceMs = 10_000;

/**
 * Returns the function that detaches a proof's sessions.
 * @param {Page} page
 * @param {Session} ofPage
 * @param {Session} ofBrowser
 * @returns {() => Promise<void>}
 */
function prepareToLeave(page, ofPage, ofBrowser) {
  /** @type {{print: boolean, offline: boolean} | undefined} */
  let emulated;
  // This is not awaited, since a page that has a dialog open does not answer.
  send(ofPage, "Runtime.evaluate", { expression: readEmulation, returnByValue: true }).then(({ result }) => (emulated = result.value), ignore);
  // With no changes, Playwright sends its media settings again.
  const restoreMedia = async () => emulated?.print && page.emulateMedia({}).catch(ignore);
  const detach = (/** @type {Session[]} */ ...sessions) => Promise.all(sessions.map((session) => session.detach().catch(ignore))).then(restoreMedia);

  // Playwright sets navigator.onLine again only by turning the network on and off, and the page would send what it has queued.
  const stayWhileOffline = async () => {
    // The session that came last has the last word in a new document.
    const last = await page.context().newCDPSession(page);
    await send(last, "Network.overrideNetworkState", { offline: true, latency: 0, downloadThroughput: -1, uploadThroughput: -1 }).catch(ignore);
    void untilOnline(page, last, restoreMedia).then(() => detach(ofBrowser, ofPage, last));
  };

  return async () => {
    const left = emulated?.offline && !page.isClosed() ? stayWhileOffline().catch(ignore) : detach(ofBrowser, ofPage);
    await Promise.race([left, emulated && delay(patienceMs, undefined, { ref: false })]);
  };
}

/**
 * Returns once the page is online or closed.
 * @param {Page} page
 * @param {Session} session
 * @param {() => Promise<unknown>} onNewDocument
 */
async function untilOnline(page, session, onNewDocument) {
  while (!page.isClosed()) {
    try {
      await send(session, "Runtime.evaluate", { expression: awaitOnline, awaitPromise: true });
      return;
    } catch {
      await Promise.all([onNewDocument(), delay(50, undefined, { ref: false })]);
    }
  }
}

module.exports = { prepareToLeave };
