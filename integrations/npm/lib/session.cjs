"use strict";

/** @import { Session } from "./peer.js" */

/**
 * Makes a call that stays out of Playwright's steps and trace. A proof makes hundreds, and some hold the secrets to mask.
 * @param {Session} session
 * @param {string} method
 * @param {object} [params]
 */
function send(session, method, params) {
  return session._wrapApiCall(() => session.send(method, params), { internal: true });
}

/** Handles the failure of a call that fails only if its page or its browser has gone. */
function ignore() {}

module.exports = { send, ignore };
