/**
 * Runs in the page's own world, before its scripts, to learn what the protocol does not tell. It announces
 * each closed shadow root, reports messages from servers and new shared workers, remembers the ElementInternals that custom
 * elements take, and gives every element a hidden method that tells their ARIA states.
 * @param {(what: "message" | "shared worker") => void} report
 */
function preload(report) {
  const heard = () => report("message");
  const listen = EventTarget.prototype.addEventListener;
  for (const name of /** @type {const} */ (["WebSocket", "EventSource"])) {
    const watched = new Proxy(window[name], {
      construct(...how) {
        const source = Reflect.construct(...how);
        listen.call(source, "message", heard);
        return source;
      },
    });
    Object.assign(window, { [name]: (watched.prototype.constructor = watched) });
  }
  // An event stream's messages may have any type, and only those that the page listens for can change it.
  EventSource.prototype.addEventListener = function (/** @type {string} */ type, /** @type {any} */ listener, /** @type {any} */ options) {
    if (type !== "open" && type !== "error") listen.call(this, type, heard);
    listen.call(this, type, listener, options);
  };

  // The protocol tells nothing of the request for a shared worker's script.
  window.SharedWorker &&= new Proxy(SharedWorker, {
    construct(...how) {
      report("shared worker");
      return Reflect.construct(...how);
    },
  });

  const announce = dispatchEvent.bind(window);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, el, [options]) {
      const root = attach.call(el, options);
      if (root.mode === "closed") announce(new Event("browserproof closed root"));
      return root;
    },
  });

  /** @type {WeakMap<HTMLElement, ElementInternals>} */
  const taken = new WeakMap();
  const prototype = HTMLElement.prototype;
  prototype.attachInternals = new Proxy(prototype.attachInternals, {
    apply(attach, el) {
      taken.set(el, attach.call(el));
      return taken.get(el);
    },
  });
  Object.defineProperty(prototype, Symbol.for("browserproof states"), {
    value() {
      const held = taken.get(this);
      // An attribute outranks the element's own word.
      const state = (/** @type {string} */ name, /** @type {string | null | undefined} */ own) => this.getAttribute(`aria-${name}`) ?? own ?? "";
      return {
        checked: state("checked", held?.ariaChecked),
        disabled: state("disabled", held?.ariaDisabled),
        expanded: state("expanded", held?.ariaExpanded),
        pressed: state("pressed", held?.ariaPressed),
        selected: state("selected", held?.ariaSelected),
      };
    },
  });
}
