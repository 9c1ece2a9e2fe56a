"use strict";

// Playwright starts Chromium with no debugging port, and gives out only single DevTools sessions, which cannot
// reach the frames of other sites. So we attach to the browser a second time, without flattening. That session's
// messages travel as text inside Playwright's, and it is a whole connection, with child sessions of its own.

const { prepareToLeave } = require("./leave.cjs");
const { ignore, send } = require("./session.cjs");

/** @import { Page, Session } from "./peer.js" */

/**
 * @typedef {object} Tunnel
 * @property {string} targetId The browser's id for the page.
 * @property {(input: NodeJS.ReadableStream, output: NodeJS.WritableStream) => void} join
 *   Carries messages, each ending in a zero byte, from input to the browser and from the browser to output.
 * @property {() => Promise<void>} close
 */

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
  if (page.isClosed()) {
    throw new Error("the page is closed\nawait prove before the page, or the test, ends");
  }
  const ofPage = await page.context().newCDPSession(page);
  const outer = await browser.newBrowserCDPSession();
  const { sessionId } = await send(outer, "Target.attachToTarget", { targetId: await targetIdOf(outer), flatten: false });
  const leave = prepareToLeave(page, ofPage, outer);
  let hangUp = ignore;
  const toBrowser = (/** @type {string} */ message) => send(outer, "Target.sendMessageToTarget", { sessionId, message }).catch(() => hangUp());
  return {
    targetId: await targetIdOf(ofPage),
    join(input, output) {
      const toProof = (/** @type {string} */ message) => output.writable && output.write(message + "\0");
      hangUp = () => void output.end();
      browser.on("disconnected", hangUp);
      outer.on("Target.receivedMessageFromTarget", ({ message }) => toProof(message));
      onMessages(input, (message) => {
        // All sessions leave together, when the tunnel does.
        const { id, sessionId, method } = JSON.parse(message);
        void (method === "Target.detachFromTarget" ? toProof(JSON.stringify({ id, sessionId, result: {} })) : toBrowser(message));
      });
    },
    async close() {
      browser.off("disconnected", hangUp);
      // The sessions may stay for a while.
      outer.on("Target.receivedMessageFromTarget", ({ message }) => resumeNewTarget(message, toBrowser));
      await leave();
    },
  };
}

/**
 * Lets a new frame or worker run that waits for a proof which has ended.
 * @param {string} message
 * @param {(message: string) => unknown} toBrowser
 */
function resumeNewTarget(message, toBrowser) {
  const { method, params } = JSON.parse(message);
  if (method === "Target.attachedToTarget") {
    toBrowser(JSON.stringify({ id: 0, sessionId: params.sessionId, method: "Runtime.runIfWaitingForDebugger" }));
  }
}

/**
 * @param {Session} session
 * @returns {Promise<string>}
 */
async function targetIdOf(session) {
  return (await send(session, "Target.getTargetInfo")).targetInfo.targetId;
}

/**
 * @param {NodeJS.ReadableStream} input
 * @param {(message: string) => void} listener
 */
function onMessages(input, listener) {
  let unfinished = "";
  input.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
    const messages = chunk.split("\0");
    messages[0] = unfinished + messages[0];
    unfinished = messages.pop() ?? "";
    messages.forEach((message) => listener(message));
  });
}

module.exports = { openTunnel };
