/**
 * @typedef {{role?: string, name?: string, label?: string, testId?: string, selector?: string, exact?: boolean, nth?: number}} Target
 * @typedef {{whole?: boolean, wordless?: boolean}} Naming With whole, a name is not cut. With wordless, the element's own text has no part.
 */

/**
 * Returns the functions that name an element as a spec does. Each candidate is tried with the
 * selector engine that a run uses, and is taken only if it matches that element and no other.
 * @param {() => any} makeEngine
 */
function targets(makeEngine) {
  /** @type {any} */
  let made;
  const engine = () => (made ??= makeEngine());
  /** @param {string} text */
  const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().toWellFormed();
  /** The start of a long text, up to the end of a word. @param {string} text */
  const opening = (text) => (text.length > 80 ? text.slice(0, 80).replace(/ \S*$/, "").toWellFormed() : text);
  /** @param {Element} el */
  const parentOf = (el) => el.parentElement ?? /** @type {ShadowRoot | null} */ (el.parentNode)?.host ?? null;
  /** @param {Element} el */
  const linesOf = (el) => (el instanceof HTMLElement ? el.innerText : (el.textContent ?? "")).split(/[\n\t]/).map(tidy).filter(Boolean);

  /** @param {Target} t */
  const selectorOf = (t) => {
    const mode = t.exact ? "s" : "i";
    if (t.role) return `internal:role=${t.role}${t.name ? `[name=${quoted(t.name)}${mode}]` : ""}`;
    if (t.label) return `internal:label=${JSON.stringify(t.label)}${mode}`;
    return t.testId ? `[data-testid=${quoted(t.testId)}]` : (t.selector ?? "");
  };
  /** The same in the notation that Playwright documents, which has none for a label. @param {Target} t */
  const publicSelectorOf = (t) => {
    if (t.role) return `role=${t.role}${t.name ? (t.exact ? `[name=${quoted(t.name)}]` : `[name*=${quoted(t.name)} i]`) : ""}`;
    return t.label ? "" : selectorOf(t);
  };
  /** @param {Target} t @returns {Element[]} */
  const matches = (t) => {
    try {
      return engine().querySelectorAll(engine().parseSelector(selectorOf(t)), document);
    } catch {
      return []; // a role or a tag that no selector can name
    }
  };
  /** @param {Target} t @param {Element} el */
  const fits = (t, el) => {
    const found = matches(t);
    return found.length === 1 && found[0] === el;
  };

  /** Ways to write a name, best first. A count at its end and an icon's glyph come and go. @param {string} name @param {Naming} naming */
  const spellings = (name, { whole }) => {
    const words = tidy(name.replace(/^[\p{Co}\s*]+|[\p{Co}\s*:]+$/gu, ""));
    const parts = whole ? [opening(words)] : [opening(words.replace(/(?<=\p{L}) \(?\d+\)?$/u, "")), opening(words)];
    const loose = [...new Set(parts)].filter(Boolean).map((text) => ({ text, exact: false }));
    return name && name.length <= 80 ? [...loose, { text: name, exact: true }] : loose;
  };
  /** Whether an id or a class looks written by a person, and so is the same next time. @param {string} word */
  const isSteady = (word) => /^[a-z][a-z_-]*\d?$/i.test(word) && !/^(css|sc|jsx|radix|ember|react)-|[_-]\d$|[A-Z]{2}|^(is-)?(active|hover|focus|selected|open)/.test(word);
  /** @param {Element} el @returns {string} */
  const roleOf = (el) => (engine().utils.getAriaRole(el) ?? "").replace(/^(generic|none|presentation)$/, "");

  /** What the element is called. @param {Element} el @param {Naming} naming @returns {Generator<Target>} */
  function* byName(el, naming) {
    const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
    if (label && el.matches("input, select, textarea")) {
      for (const { text, exact } of spellings(tidy(el.getAttribute("aria-label")) || (linesOf(label)[0] ?? ""), naming)) yield { label: text, exact };
    }
    const role = roleOf(el);
    if (role && !naming.wordless) {
      for (const { text, exact } of spellings(tidy(engine().utils.getElementAccessibleNameText(el, false)), naming)) yield { role, name: text, exact };
    }
    for (const { text, exact } of spellings(tidy(el.getAttribute("aria-label")), naming)) yield { label: text, exact };
    const testId = el.getAttribute("data-testid");
    if (testId) yield { testId };
  }
  /** What its markup or its text says. @param {Element} el @param {Naming} naming @returns {Generator<Target>} */
  function* byMarkup(el, naming) {
    const tag = CSS.escape(el.localName);
    const id = el.getAttribute("id") ?? "";
    if (isSteady(id)) yield { selector: `#${id}` };
    for (const attribute of ["name", "placeholder", "title", "alt"]) {
      const value = el.getAttribute(attribute);
      if (value && value === opening(tidy(value))) yield { selector: `${tag}[${attribute}=${quoted(value)}]` };
    }
    const line = naming.wordless || el.matches("input, textarea, select, iframe, :read-write") ? "" : opening(linesOf(el)[0] ?? "");
    if (line) yield* [{ selector: `${tag}:text-is(${quoted(line)})` }, { selector: `${tag}:text(${quoted(line)})` }];
    if (roleOf(el)) yield { role: roleOf(el) };
    for (const name of [...el.classList].filter(isSteady).slice(0, 4)) yield { selector: `${tag}.${name}${line ? `:has-text(${quoted(line)})` : ""}` };
  }
  /** The texts that tell a row from the others, which those of its buttons do not. @param {Element} row */
  function* wordsOfRow(row) {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { parentElement, textContent } = walker.currentNode;
      if (tidy(textContent) && parentElement?.checkVisibility() && !parentElement.closest("button, textarea, time")) yield tidy(textContent);
    }
  }
  /** Selectors for what lies around it, such as its row or its dialog, nearest first. @param {Element} el */
  function* scopes(el) {
    for (let outer = parentOf(el); outer && outer !== document.body; outer = parentOf(outer)) {
      const around = outer;
      const isRow = around.matches("li, tr, article, [role=row], [role=listitem]") || (around.className && [around.previousElementSibling, around.nextElementSibling].some((other) => other?.className === around.className));
      if (!isRow && !around.matches("[id], [data-testid], [role], dialog, form, fieldset, section, nav, main, header, footer, aside")) continue;
      const kind = CSS.escape(around.localName) + [...around.classList].filter(isSteady).slice(0, 1).map((name) => `.${name}`).join("");
      const lines = isRow ? wordsOfRow(around).take(3).toArray() : [];
      /** @type {Target[]} */
      const rows = lines.sort((a, b) => Number(/^[\W\d]*$/.test(a)) - Number(/^[\W\d]*$/.test(b))).map((line) => ({ selector: `${kind}:has-text(${quoted(opening(line))})` }));
      const wordless = { wordless: !around.matches("[aria-label], [aria-labelledby], fieldset") };
      const found = [...rows, ...byName(around, wordless), ...byMarkup(around, { wordless: true })].find((t) => !t.label && fits(t, around));
      if (found) yield publicSelectorOf(found);
    }
  }
  /** CSS for its place, from the nearest steady id. Playwright's > also steps into an open shadow root. @param {Element} el @returns {string} */
  const place = (el) => {
    const byId = { selector: `#${el.getAttribute("id")}` };
    if (isSteady(el.getAttribute("id") ?? "") && fits(byId, el)) return byId.selector;
    const alike = [...(el.parentNode?.children ?? [])].filter((other) => other.localName === el.localName);
    const own = CSS.escape(el.localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(el) + 1})` : "");
    const parent = parentOf(el);
    return parent && el !== document.body ? `${place(parent)} > ${own}` : own;
  };

  /** @param {Element} el @param {Naming} naming @returns {Generator<Target>} */
  function* candidates(el, naming) {
    const named = [...byName(el, naming)];
    const marked = [...byMarkup(el, naming)];
    yield* named;
    // A name within a row says more than markup does, and an element with no name has nothing better.
    const ownMarks = marked.filter((t) => /^#|\[(name|placeholder)=|:text/.test(t.selector ?? ""));
    if (!named.length) yield* ownMarks;
    for (const scope of scopes(el).take(4)) {
      for (const inner of named.length ? named : marked) if (!inner.label) yield { selector: `${scope} >> ${publicSelectorOf(inner)}` };
    }
    yield* marked;
  }

  /** Returns null for an element that no selector reaches. @param {Element} el @param {Naming} naming @returns {Target | null} */
  const targetOf = (el, naming = {}) => {
    const found = candidates(el, naming).find((t) => fits(t, el));
    if (found) return found;
    const byPlace = { selector: place(el) };
    const all = matches(byPlace);
    return all.includes(el) ? { ...byPlace, nth: all.length > 1 ? all.indexOf(el) : undefined } : null;
  };

  return {
    targetOf,
    parentOf,
    /** @param {Element} el */
    firstLine: (el) => opening(linesOf(el)[0] ?? ""),
    /** The selector of a frame's element, or "". @param {Element} el */
    frameSelector(el) {
      const found = byMarkup(el, {}).find((t) => !!t.selector && fits(t, el));
      return found?.selector ?? place(el);
    },
  };
}
