/**
 * Runs in the page's own world, before its scripts. It announces each closed shadow root, remembers the
 * ElementInternals that custom elements take, and gives every element a hidden method that tells their ARIA states.
 */
function preload() {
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
