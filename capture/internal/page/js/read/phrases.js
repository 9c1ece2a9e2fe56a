// Text that is in the page, but does not say what a match makes it seem to say.

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]";

/** Whether an element holds text in several boxes, as a card does and a line or a cell does not. @param {Element} el @returns {boolean} */
function holdsSeveralBlocks(el) {
  const worded = childElementsOf(el).filter((child) => /\S/.test(child.textContent));
  if (worded.length === 1 && worded[0].textContent.trim() === el.textContent.trim()) return holdsSeveralBlocks(worded[0]);
  return worded.length > 0 && worded.some((child) => getComputedStyle(child).display !== "inline");
}

/** The two rows or cards, side by side in one list, that two nodes are in, if they are. @param {Node} a @param {Node} b */
function neighbouringRows(a, b) {
  const [above, below] = [[...lineage(a)], [...lineage(b)]];
  const [first, second] = [above.filter((el) => !below.includes(el)), below.filter((el) => !above.includes(el))];
  const rows = [first.findLast((el) => el.matches(ROWS)), second.findLast((el) => el.matches(ROWS))];
  if (rows[0] && rows[1]) return [rows[0], rows[1]];
  const [x, y] = [first.at(-1), second.at(-1)];
  const alike = x && y && x.localName === y.localName && x.classList[0] === y.classList[0] && !x.matches("td, th, [role$=cell]");
  return alike && holdsSeveralBlocks(x) && holdsSeveralBlocks(y) ? [x, y] : null;
}

/**
 * The flaw of a phrase that runs from inside one row or card into the next. One that takes in whole rows only states their order.
 * @param {Span[]} spans @param {Scan} scan @returns {Flaw | undefined}
 */
function acrossRows(spans, scan) {
  const [first, last] = [spans[0], /** @type {Span} */ (spans.at(-1))];
  /** @param {number} from @param {number} to */
  const shownText = (from, to) => scan.segments.slice(from, Math.max(from, to)).filter((segment) => segment.size && !segment.rolledAway).map((segment) => segment.text).join("");
  for (let i = 1; i < spans.length; i++) {
    const rows = neighbouringRows(scan.segments[spans[i - 1].segment].node, scan.segments[spans[i].segment].node);
    const [from, to] = [rows && scan.spans.get(rows[0])?.[0], rows && scan.spans.get(rows[1])?.[1]];
    if (!rows || typeof from !== "number" || typeof to !== "number") continue;
    const before = from <= first.segment ? shownText(from, first.segment) + scan.segments[first.segment].text.slice(0, first.start) : "";
    const after = to > last.segment ? scan.segments[last.segment].text.slice(last.end) + shownText(last.segment + 1, to) : "";
    if (/[\p{L}\p{N}]/u.test(before + after)) return { kind: "across-rows", message: `its words meet only where one ${describe(rows[0])} ends and the next begins; name the row as the target` };
  }
  return undefined;
}

/** What has been typed into each editor of this document since the observer came. @type {Map<Element, string[]>} */
const typedInto = new Map();

/** The editor that shows what is typed into el: an editable element, or the box around the hidden field of a code editor. @param {Element} el */
function editorOf(el) {
  if (el instanceof HTMLElement && el.isContentEditable) return lineage(el).find((e) => !e.parentElement?.isContentEditable);
  const hiddenField = el instanceof HTMLTextAreaElement ? isTuckedAway(el) || hasClearColour(el, getComputedStyle(el)) : Reflect.get(el, "editContext");
  if (!hiddenField) return undefined;
  return lineage(el).drop(1).take(4).find((e) => e !== document.body && e.clientWidth >= 100 && e.clientHeight >= 16);
}

/** @param {InputEvent} event */
function noteTyping(event) {
  const [target] = event.composedPath();
  const editor = target instanceof Element && editorOf(target);
  const text = event.data ?? event.dataTransfer?.getData("text/plain");
  if (editor && text) typedInto.set(editor, [...(typedInto.get(editor) ?? []), text]);
}

addEventListener("beforeinput", noteTyping, true);

/** The editor in which a text stands because it was typed there, if it does. @param {Node} node @param {string} text */
function editorEchoing(node, text) {
  const squeeze = (/** @type {string} */ s) => s.replace(/\s+/g, "").toLowerCase();
  const editor = typedInto.size ? lineage(node).find((el) => typedInto.has(el)) : undefined;
  const typed = editor && typedInto.get(editor)?.map(squeeze);
  const echoes = typed && (typed.join("").includes(squeeze(text)) || [...typed, typed.join("")].some((part) => part.length >= 3 && squeeze(text).includes(part)));
  return echoes ? editor : undefined;
}

/**
 * What is to be said of one occurrence of a text as a whole.
 * @param {Span[]} spans @param {Scan} scan @returns {{hidden?: Concealment, doubt?: string, flaw?: Flaw}}
 */
function remarksOn(spans, scan) {
  const text = spans.map(({ segment, start, end }) => scan.segments[segment].text.slice(start, end)).join("");
  const editor = editorEchoing(scan.segments[spans[0].segment].node, text);
  if (!editor) return { flaw: acrossRows(spans, scan) };
  const why = `it is only what was typed into the editor ${describe(editor)}`;
  if (editor instanceof HTMLElement && editor.isContentEditable) return { hidden: { why: `${why}; a "value" assertion checks that`, final: true }, doubt: why };
  // A terminal is built like a code editor, and there the same words may be the server's answer.
  return { flaw: { kind: "typed-text", message: `${why}, which does not show that it was saved; check it with "at"` } };
}

/** The texts that an element's accessible name or its label may come from. Go tells from them whether a target names it only by a part of a word. @param {Element} el */
function namesOf(el) {
  const LONGEST = 1000;
  const textOf = (/** @type {Element} */ holder) => {
    let text = "";
    const add = (/** @type {Node} */ node) => {
      if (node instanceof Text) text += ` ${node.data}`;
      else if (node instanceof Element) for (const child of childrenOf(node)) if (text.length < LONGEST) add(child);
    };
    add(holder);
    return text;
  };
  const ofControl = Reflect.get(el, "labels");
  const labels = [...(ofControl instanceof NodeList ? ofControl : []), ...(el.ariaLabelledByElements ?? [])].filter((label) => label instanceof Element);
  const attributes = ["aria-label", "title", "placeholder", "alt"].map((name) => el.getAttribute(name) ?? "");
  const own = controlText(el);
  return [...labels.map(textOf), ...attributes, own ? (own.why ? "" : own.text) : textOf(el)].filter(Boolean).map((text) => text.toWellFormed());
}
