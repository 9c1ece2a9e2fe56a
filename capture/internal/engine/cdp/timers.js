// Runs before the scripts of a page that is challenged, and never for a proof.

/**
 * Keeps count of what a page waits for. It gives the page a function, under a symbol, that says
 * whether nothing in the page is due to happen within some milliseconds.
 * @param {string} key The symbol's name.
 */
function countTimers(key) {
  const now = performance.now.bind(performance);
  /** @type {Map<string, number>} When each callback is due. That of an interval stays in the past. */
  const due = new Map();
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  let untracked = false;

  /**
   * Puts a proxy in a function's place, which keeps its name and its statics.
   * @param {any} owner
   * @param {string} name
   * @param {(call: (args: any[]) => any, args: any[]) => any} around
   */
  function wrap(owner, name, around) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply: (target, self, args) => around((given) => Reflect.apply(target, self, given), args),
      construct: (target, args, newTarget) => around((given) => Reflect.construct(target, given, newTarget), args),
    });
  }

  for (const [kind, start, cancel] of [
    ["timer", "setTimeout", "clearTimeout"],
    ["timer", "setInterval", "clearInterval"],
    ["frame", "requestAnimationFrame", "cancelAnimationFrame"],
    ["idle", "requestIdleCallback", "cancelIdleCallback"],
  ]) {
    wrap(globalThis, start, (call, [callback, ...rest]) => {
      if (typeof callback !== "function") {
        untracked = true;
        return call([callback, ...rest]);
      }
      /** @type {(this: unknown, ...args: unknown[]) => unknown} */
      const counted = function (...args) {
        if (start !== "setInterval") due.delete(kind + id);
        return Reflect.apply(callback, this, args);
      };
      const id = call([counted, ...rest]);
      due.set(kind + id, now() + (kind === "timer" ? rest[0] | 0 : 0));
      return id;
    });
    wrap(globalThis, cancel, (call, args) => {
      due.delete(kind + args[0]);
      return call(args);
    });
  }

  // A page that uses one of these may wake at a time that we do not know.
  for (const [owner, name] of /** @type {[unknown, string][]} */ ([
    [Reflect.get(globalThis, "scheduler"), "postTask"],
    [AbortSignal, "timeout"],
    [Atomics, "waitAsync"],
    [navigator.locks, "request"],
    [navigator.geolocation, "getCurrentPosition"],
    [navigator.geolocation, "watchPosition"],
    [globalThis, "RTCPeerConnection"],
    [globalThis, "AudioContext"],
    [globalThis, "Audio"],
  ])) {
    wrap(owner, name, (call, args) => {
      untracked = true;
      return call(args);
    });
  }

  // A document does not list what is in its shadow trees.
  wrap(Element.prototype, "attachShadow", (call, args) => {
    const root = call(args);
    roots.push(root);
    return root;
  });

  /** @param {Document | ShadowRoot} root */
  const isStill = (root) =>
    !root.querySelector("iframe, frame, object, embed, video, audio, marquee, animate, set, animateMotion, animateTransform, meta[http-equiv=refresh i]") &&
    root.getAnimations().every((animation) => animation.playState !== "running");

  Object.defineProperty(globalThis, Symbol.for(key), {
    value: (/** @type {number} */ ms) =>
      !untracked && document.readyState === "complete" && roots.every(isStill) && [...due.values()].every((time) => time > now() + ms),
  });
}
