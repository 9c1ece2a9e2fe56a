// Text that a program left behind, and that no person was meant to read.

/** What is a leftover wherever it stands: an object that was printed, a date that was none, and a template that was not filled in. */
const PLAIN_LEFTOVERS = /\[object [A-Z]\w+\]|\bInvalid Date\b|\{\{-?\s*[\w$.#/][^{}\n]{0,80}\}\}|\{%-?\s*\w[^{}\n]{0,80}%\}|<%[=-][^%\n]{1,80}%>|\$\{[a-z][\w.]{0,60}\}|%![a-z]\([^)\n]{1,60}\)/g;
/** Words that are a leftover only in the place of a value, since a sentence can be about them. */
const EMPTY_VALUES = /(?<![\p{L}_.-])(?:undefined|NaN|null)(?:px|ms|[KMG]B|[hms])?(?![\p{L}\d_(])/gu;

const CODE_SAMPLES = "code, pre, kbd, samp, tt, var, textarea, [contenteditable]:not([contenteditable=false]), [role=code]";

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* leftoverTexts(inspection) {
  const { segments } = inspection.scan;
  /** @type {{suspect: Suspect, word: string, bare: boolean}[]} */
  const found = [];
  /** The words that the page is about, since it has them in code or in a sentence. @type {Set<string>} */
  const topics = new Set();
  for (const [index, segment] of segments.entries()) {
    const matches = [...segment.text.matchAll(PLAIN_LEFTOVERS), ...segment.text.matchAll(EMPTY_VALUES)];
    if (!matches.length || !(segment.size || isFilledField(segment))) continue;
    const el = holderOfSegment(segment);
    for (const { 0: word, index: start } of matches) {
      const [before, after] = wordsAround(segments, index, start, start + word.length);
      const use = useOfLeftover(word, el, before, after);
      if (use === "topic") topics.add(word);
      if (use === "topic" || !inspection.includes(el)) continue;
      const context = `${before.slice(-20)}${word}${after.slice(0, 20)}`;
      const message = `${excerptOf(word)} is left in ${context.trim() === word ? "the page" : excerptOf(context)}`;
      found.push({ suspect: suspectInText(segment, start, start + word.length, message), word, bare: use === "unclear" });
    }
  }
  yield* found.filter(({ word, bare }) => !(bare && topics.has(word))).map(({ suspect }) => suspect);
}

/** Whether a segment is the value or the placeholder of a field that shows. @param {Segment} segment */
function isFilledField({ node, why }) {
  return why !== undefined && node instanceof HTMLInputElement && !hiddenBy(node) && /^(undefined|NaN|null|\[object \w+\]|Invalid Date)$/.test(node.value || node.placeholder);
}

/** @param {Segment} segment */
function holderOfSegment({ node }) {
  return node instanceof Text ? /** @type {Element} */ (parentOf(node)) : node;
}

/** The text before and after a part of a segment, within its block. @param {Segment[]} segments @param {number} index @param {number} start @param {number} end */
function wordsAround(segments, index, start, end) {
  const { text } = segments[index];
  const block = blockOf(holderOfSegment(segments[index]));
  /** @type {(near: Segment[]) => string[]} */
  const inBlock = (near) => near.filter((s) => s.size && blockOf(holderOfSegment(s)) === block).map((s) => s.text);
  const before = [...inBlock(segments.slice(Math.max(0, index - 6), index)), text.slice(0, start)].join(" ");
  const after = [text.slice(end), ...inBlock(segments.slice(index + 1, index + 7))].join(" ");
  return [before, after].map((words) => words.replace(/\s+/g, " "));
}

/** Whether something stands in the place of a value, or is what the text is about. A word alone or in a short label is unclear. @typedef {"value" | "topic" | "unclear"} Use */

/** @param {string} word @param {Element} el @param {string} before @param {string} after @returns {Use} */
function useOfLeftover(word, el, before, after) {
  if (isCodeSample(el)) return "topic";
  if (/^\w+$/.test(word)) return isIndexEntry(word, el) ? "topic" : useOfWord(before, after);
  const label = blockOf(el).previousElementSibling;
  const caption = label?.matches("dt, th, td, label") ? label.textContent : "";
  return /^[{<$]/.test(word) && /\b(templates?|placeholders?|variables?|syntax)\b/i.test(`${caption} ${before} ${after}`) ? "topic" : "value";
}

/** Whether a word stands where the alphabet puts it in a list, between two others with its initial. @param {string} word @param {Element} el */
function isIndexEntry(word, el) {
  const entry = el.closest("li");
  const neighbours = [entry?.previousElementSibling, entry?.nextElementSibling].map((other) => other?.textContent.trim() ?? "");
  return neighbours.every((text) => text[0]?.toLowerCase() === word[0].toLowerCase() && text.split(/\s/)[0] !== word);
}

/** The use of "undefined", "NaN" or "null", from the words around it. @param {string} before @param {string} after @returns {Use} */
function useOfWord(before, after) {
  if (/["'“‘`]$/.test(before) && /^["'”’`]/.test(after)) return "topic";
  const amount = /[$€£¥₹#@] ?$/.test(before) || /^ ?([%€£°]|(second|minute|hour|day|week|month|year)s? ago|(items?|results?|[KMG]B)\b)/.test(after);
  const greeting = /\b(hello|hi|hey|dear|welcome|welcome back|(signed|logged) in as|(posted|created|written|updated|opened) by),? ?$/i.test(before);
  if (amount || greeting || /^[ /:-](undefined|NaN|null)\b/.test(after)) return "value";
  const predicate = /\b(is|are|was|were|be|been|remains?|left|an?|the|not|non|or|and|if|as|for|returns?|with|than) +$/i.test(before);
  const adjective = /^[ -]+(behaviou?rs?|values?|variables?|names?|symbols?|references?|pointers?|bytes?|characters?|hypothesis|terminated|and|or|is)\b/i.test(after);
  const words = `${before} ${after}`.match(/\p{L}+/gu)?.length ?? 0;
  if (predicate || adjective) return "topic";
  if (/: ?$/.test(before) && !/^ ?\p{Ll}/u.test(after)) return "value";
  return words > 7 ? "topic" : "unclear";
}

/** Code is known by its markup, or by a monospace font on a page that is not all in one. @param {Element} el */
function isCodeSample(el) {
  const monospace = (/** @type {Element} */ e) => /mono|courier|consolas/i.test(getComputedStyle(e).fontFamily);
  return lineage(el).some((e) => e.matches(CODE_SAMPLES)) || (monospace(el) && !monospace(document.body ?? el));
}

/** @param {Segment} segment @param {number} start @param {number} end @param {string} message @returns {Suspect} */
function suspectInText(segment, start, end, message) {
  const { node } = segment;
  const element = holderOfSegment(segment);
  if (node instanceof Text) return { element, message, piece: pieceOfGlyphs(node, [{ start, end }]), confirm: () => showsAnyGlyph(node, [{ start, end }]) };
  return { element, message, piece: new BoxPiece(node), confirm: () => showsElement(node) };
}
