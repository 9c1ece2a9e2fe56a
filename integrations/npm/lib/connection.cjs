"use strict";

/** These domains keep sending events once they have been used. Page is not among them, since turning it off would dismiss a dialog. */
const talkativeDomain = /^(Accessibility|CSS|DOM|Log|Network|Runtime)\./;

/** One proof's connection to the browser. It carries the binary's messages, and tidies up after them. */
class Connection {
  /** Whether the page is known to be online. Turning the Network domain off would bring an offline one back. */
  online = false;
  #send;
  /** @type {NodeJS.WritableStream | undefined} */
  #output;
  #retired = false;
  /** The calls that undo what the proof has turned on, as JSON. @type {Set<string>} */
  #undo = new Set();

  /** @param {(message: string) => Promise<unknown>} send */
  constructor(send) {
    this.#send = (/** @type {string} */ message) => send(message).catch(() => this.hangUp());
  }

  /**
   * Carries messages, each ending in a zero byte, from input to the browser and from the browser to output.
   * @param {NodeJS.ReadableStream} input
   * @param {NodeJS.WritableStream} output
   */
  join(input, output) {
    this.#output = output;
    let unfinished = "";
    input.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
      const messages = chunk.split("\0");
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop() ?? "";
      messages.forEach((message) => this.#fromProof(message));
    });
  }

  /** @param {string} message */
  #fromProof(message) {
    const { id, sessionId, method, params } = JSON.parse(message);
    const domain = talkativeDomain.exec(method)?.[1];
    if (method === "Target.detachFromTarget") {
      this.fromBrowser(JSON.stringify({ id, sessionId, result: {} }));
      return;
    } else if (method === "Target.setAutoAttach") {
      this.#later(sessionId, method, { ...params, waitForDebuggerOnStart: false });
    } else if (method === "Page.startScreencast") {
      this.#later(sessionId, "Page.stopScreencast");
    } else if (domain && (domain !== "Network" || this.online)) {
      this.#later(sessionId, domain + ".disable");
    }
    void this.#send(message);
  }

  /** @param {string} message */
  fromBrowser(message) {
    // A new frame or worker waits for us, and the proof may end before it has let it run.
    if (message.startsWith('{"method":"Target.attachedToTarget"')) {
      const { sessionId, waitingForDebugger } = JSON.parse(message).params;
      if (waitingForDebugger) {
        this.#later(sessionId, "Runtime.runIfWaitingForDebugger");
      }
    }
    if (this.#output?.writable) {
      this.#output.write(message + "\0");
    }
  }

  /**
   * Makes a call once the proof has ended.
   * @param {string | undefined} sessionId
   * @param {string} method
   * @param {object} [params]
   */
  #later(sessionId, method, params) {
    this.#undo.add(JSON.stringify({ id: 0, sessionId, method, params }));
    if (this.#retired) {
      void this.retire();
    }
  }

  /**
   * Silences the proof's sessions, and leaves them attached. When any session leaves a page, Chromium
   * resets the page's media type and navigator.onLine, though it was the test that emulated them.
   */
  async retire() {
    const calls = [...this.#undo];
    this.#retired = true;
    this.#undo.clear();
    await Promise.all(calls.map(this.#send));
  }

  /** Tells the binary that the page is gone. */
  hangUp() {
    this.#output?.end();
  }
}

module.exports = { Connection };
