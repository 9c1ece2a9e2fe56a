/**
 * Returns the elements around one over which the pointer must be for it to show, by the page's style
 * rules, outermost first. A run does not move the pointer through a row or a menu as a person does.
 * @param {Element} target
 * @returns {Element[]}
 */
function hoveredFor(target) {
  /** @type {Set<Element>} */
  const hovered = new Set();
  /** @param {string} selector */
  const consider = (selector) => {
    const [, subject, rest] = /^(.*):hover(\S*\s*[\s>].+)$/.exec(selector.trim()) ?? [];
    try {
      const revealed = rest ? target.closest(selector) : null;
      const outer = revealed?.parentElement?.closest(`${subject}:hover`);
      if (outer) hovered.add(outer);
    } catch {
      // The piece of a list within :is() is no selector by itself.
    }
  };
  /** @param {CSSRuleList} rules */
  const search = (rules) => {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) {
        const { display, visibility, pointerEvents } = rule.style;
        if ((display && display !== "none") || visibility === "visible" || pointerEvents === "auto") rule.selectorText.split(",").forEach(consider);
      } else if (rule instanceof CSSGroupingRule) search(rule.cssRules);
    }
  };
  const root = /** @type {Document | ShadowRoot} */ (target.getRootNode());
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
    try {
      search(sheet.cssRules);
    } catch {
      // Another origin's rules cannot be read.
    }
  }
  return [...hovered].sort((a, b) => (a.contains(b) ? -1 : 1));
}
