"use strict";

// Playwright starts Chromium with no debugging port, and gives out only single DevTools sessions, which cannot
// reach the frames of other sites. So we attach to the browser a second time, without flattening. That session's
// messages travel as text inside Playwright's, and it is a whole connection, with child sessions of its own.

const { Connection } = require("./connection.cjs");

/** @import { Page, Session } from "./peer.js" */

/**
 * @typedef {object} Tunnel
 * @property {string} targetId The browser's id for the page.
 * @property {() => Promise<InstanceType<typeof Connection>>} connect Opens a connection to the browser, for one proof.
 */

/** @type {WeakMap<Page, Tunnel>} */
const tunnels = new WeakMap();

/**
 * Returns the page's tunnel, which lasts as long as the page. A connection's retire method says why.
 * @param {Page} page
 * @returns {Promise<Tunnel>}
 */
async function tunnelTo(page) {
  if (page.isClosed()) {
    throw new Error("the page is closed\nawait prove before the page, or the test, ends");
  }
  const tunnel = tunnels.get(page) ?? (await openTunnel(page));
  tunnels.set(page, tunnel);
  return tunnel;
}

/**
 * @param {Page} page
 * @returns {Promise<Tunnel>}
 */
async function openTunnel(page) {
  const browser = page.context().browser();
  const name = browser?.browserType().name();
  if (!browser || name !== "chromium") {
    throw new Error(`prove needs a page in Chromium, and this one is in ${name ?? "an application"}\nin a test, call it only if browserName is "chromium"`);
  }
  const pageSession = await page.context().newCDPSession(page);
  const targetId = await targetIdOf(pageSession);
  const outer = await browser.newBrowserCDPSession();
  /** @type {Map<string, InstanceType<typeof Connection>>} */
  const connections = new Map();
  outer.on("Target.receivedMessageFromTarget", ({ sessionId, message }) => connections.get(sessionId)?.fromBrowser(message));
  // A page also closes when its browser goes.
  page.once("close", () => {
    connections.forEach((connection) => connection.hangUp());
    outer.detach().catch(() => {});
  });
  const browserId = await targetIdOf(outer);
  return {
    targetId,
    async connect() {
      const { sessionId } = await send(outer, "Target.attachToTarget", { targetId: browserId, flatten: false });
      const connection = new Connection((message) => send(outer, "Target.sendMessageToTarget", { sessionId, message }));
      connections.set(sessionId, connection);
      // This is not awaited, since a page that has a dialog open does not answer.
      send(pageSession, "Runtime.evaluate", { expression: "navigator.onLine" }).then(({ result }) => (connection.online = result.value === true), () => {});
      return connection;
    },
  };
}

/**
 * @param {Session} session
 * @returns {Promise<string>}
 */
async function targetIdOf(session) {
  return (await send(session, "Target.getTargetInfo")).targetInfo.targetId;
}

/**
 * Makes a call that stays out of Playwright's steps and trace. A proof makes hundreds, and some hold the secrets to mask.
 * @param {Session} session
 * @param {string} method
 * @param {object} [params]
 */
function send(session, method, params) {
  return session._wrapApiCall(() => session.send(method, params), { internal: true });
}

module.exports = { tunnelTo };
