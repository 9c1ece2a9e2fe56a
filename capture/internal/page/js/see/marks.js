// Marks pieces for a picture with highlights, adopted style sheets and
// animations. None of those writes into the DOM.

/** Undoes the current marks. @type {(() => void)[]} */
let undoMarks = [];
let markTimer = 0;

/** The id of our own animations. */
const OURS = "browserproof";

function unmark() {
  clearTimeout(markTimer);
  for (const undo of undoMarks.reverse()) undo();
  undoMarks = [];
}

/** @type {WeakSet<CSSStyleSheet>} */
const ourSheets = new WeakSet();

/**
 * Adopts css in the tree scopes of nodes, and returns the function that drops it.
 * @param {string} css @param {Iterable<Node>} nodes
 */
function adopt(css, nodes) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  ourSheets.add(sheet);
  const roots = new Set([...nodes].map((node) => /** @type {Document | ShadowRoot} */ (node.getRootNode())));
  for (const root of roots) root.adoptedStyleSheets?.push(sheet);
  return () => {
    for (const root of roots) if (root.adoptedStyleSheets) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((s) => s !== sheet);
  };
}

/** A selector for el alone within its tree scope. @param {Element} el @returns {string} */
function pathTo(el) {
  const parent = el.parentNode;
  if (!parent || parent instanceof Document) return ":root";
  const above = parent instanceof Element ? pathTo(parent) : ":host";
  return `${above} > :nth-child(${childElementsOf(parent).indexOf(el) + 1})`;
}

const HIGHLIGHT = `browserproof-${Math.random().toString(36).slice(2)}`;

/** Adopting a sheet restyles a whole tree scope, so the highlights' sheet stays for all of a look. @type {Map<Node, () => void>} */
const highlightSheets = new Map();
let sheetTimer = 0;

function dropHighlightSheets() {
  clearTimeout(sheetTimer);
  for (const drop of highlightSheets.values()) drop();
  highlightSheets.clear();
}

/** @param {TextPiece[]} pieces @param {boolean} bright */
function markText(pieces, bright) {
  const rule = (/** @type {string} */ on, /** @type {boolean} */ which, /** @type {string} */ ink, /** @type {string} */ ground) =>
    `${on}::highlight(${HIGHLIGHT}-${which}) { color: ${ink}; -webkit-text-fill-color: ${ink}; background-color: ${ground}; text-shadow: none }`;
  const rules = (/** @type {string} */ on) => rule(on, false, "#000", "#000") + rule(on, true, "#0f0", "#f0f");
  const holders = [...new Set(pieces.map((piece) => piece.element()))];
  // A rule for every element would have all of a vast page styled again, twice.
  if (isVast() && holders.every((el) => el.getRootNode() === document)) {
    undoMarks.push(adopt(rules(`:is(${holders.map(pathTo).join()})`), holders));
  } else {
    for (const root of new Set(holders.flatMap((holder) => [...lineage(holder)].map((el) => el.getRootNode())))) {
      if (!highlightSheets.has(root)) highlightSheets.set(root, adopt(rules(""), [root]));
    }
    clearTimeout(sheetTimer);
    sheetTimer = setTimeout(dropHighlightSheets, 10000);
  }
  const name = `${HIGHLIGHT}-${bright}`;
  CSS.highlights.set(name, new Highlight(...pieces.filter((piece) => !piece.escapesHighlights()).map((piece) => piece.range())));
  undoMarks.push(() => CSS.highlights.delete(name));
  const ink = bright ? "#0f0" : "#000";
  // The selection is painted over highlights.
  if (document.getSelection()?.type === "Range") {
    const clear = `{ background-color: transparent !important; color: ${IN_FIREFOX ? ink : "currentcolor"} !important }`;
    undoMarks.push(adopt(`@layer { ::selection ${clear} }`, pieces.map((piece) => piece.node)));
  }
  for (const block of pieces.flatMap((piece) => piece.dropCap() ?? [])) restyle(block, "::first-letter", `color: ${ink} !important`);
  for (const host of new Set(pieces.filter((piece) => piece.escapesHighlights() && !piece.onPath()).map((piece) => piece.element()))) {
    restyle(host, "", `-webkit-text-fill-color: ${ink} !important`);
  }
  // In SVG a highlight colours only the ground.
  for (const el of new Set(pieces.map((piece) => piece.element()))) {
    if (el instanceof SVGElement) restyle(el, "", `fill: ${ink} !important; stroke: none !important`);
  }
}

/** An important rule in a layer beats the page's own important rules. @param {Element} el @param {string} pseudo @param {string} declarations */
function restyle(el, pseudo, declarations) {
  const rule = (/** @type {string} */ body) => adopt(`@layer { ${pathTo(el)}${pseudo} { ${body} } }`, [el]);
  const dropStill = rule("transition: none !important");
  const dropInk = rule(declarations);
  undoMarks.push(() => {
    dropInk();
    void getComputedStyle(el, pseudo).color; // the colour goes back before transitions do
    dropStill();
  });
}

/** Hides an element without moving anything, taking focus or starting a transition. @param {Element} el @param {string} [pseudo] */
function hideElement(el, pseudo) {
  const options = { id: OURS, duration: 60000, pseudoElement: pseudo || null };
  const animations = [el.animate({ opacity: [0, 0] }, options)];
  // An important rule beats an animation.
  if (getComputedStyle(el, pseudo).opacity !== "0") animations.push(el.animate({ clipPath: ["inset(100%)", "inset(100%)"] }, options));
  return () => animations.forEach((animation) => animation.cancel());
}

/** Opacity reaches neither through display: contents nor into the top layer. @param {LabelPiece | BoxPiece} piece */
function markBox(piece) {
  undoMarks.push(hideElement(piece.node, piece.pseudo));
  if (piece.pseudo) return;
  const boxless = piece.style().display === "contents";
  const texts = [];
  for (const el of elementsUnder(piece.node).take(300)) {
    if (el !== piece.node && (boxless || inTopLayer(el))) undoMarks.push(hideElement(el));
    if (boxless) texts.push(...[...childrenOf(el)].filter((child) => child instanceof Text));
  }
  if (texts.length) markText(texts.map((text) => new TextPiece(text, text.data, 0, text.length, false)), false);
}

/**
 * Marks pieces for the bright or the dark picture. In the bright one, text is green
 * on magenta and elements are hidden. In the dark one, text is black on black.
 * The marks follow a redrawn page, and go by themselves if the caller never comes back.
 * @param {Piece[]} pieces @param {boolean} bright @param {number} [until]
 */
function mark(pieces, bright, until = performance.now() + 10000) {
  unmark();
  const texts = [];
  for (const piece of pieces.filter((p) => p.alive())) {
    if (piece instanceof TextPiece) texts.push(piece);
    else if (piece instanceof LabelPiece && piece.kind === "label") restyle(piece.node, piece.pseudo, `-webkit-text-fill-color: ${bright ? "#0f0" : "#000"} !important`);
    else if (bright) markBox(piece);
  }
  if (texts.length) markText(texts, bright);
  const redraws = new MutationObserver(() => mark(pieces, bright, until));
  for (const piece of pieces) redraws.observe(piece.node.getRootNode(), { subtree: true, childList: true, characterData: true });
  undoMarks.push(() => redraws.disconnect());
  markTimer = setTimeout(unmark, until - performance.now());
}
