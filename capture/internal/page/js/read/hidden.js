// Styles that hide. They spare pictures and give reasons; they never show that something is seen.

/**
 * Why something is hidden. It is final if scrolling to it cannot reveal it.
 * @typedef {{why: string, final: boolean}} Concealment
 */

/**
 * What hides everything inside el, if anything does.
 * @param {Element} el @param {CSSStyleDeclaration} style @returns {Concealment | null}
 */
function concealment(el, style) {
  const display = style.display;
  if (display === "none") return { why: `not rendered: ${describe(el)} has display: none`, final: true };
  if (display === "contents") return null;
  if (Number(style.opacity) < 0.08) return { why: `transparent: ${describe(el)} has opacity ${style.opacity}`, final: false };
  if (!/^(absolute|fixed)$/.test(style.position)) return null;
  const box = el.getBoundingClientRect();
  const speck = box.width <= 1 && box.height <= 1 && style.overflow !== "visible";
  if (speck || /^rect\((0|1)px, (0|1)px, (0|1)px, (0|1)px\)$/.test(style.clip)) {
    return { why: `clipped to nothing by ${describe(el)}`, final: true };
  }
  // An element may open from such a path when it comes into view.
  if (/^inset\((50|100)%\)$/.test(style.clipPath)) return { why: `clipped to nothing by ${describe(el)}`, final: false };
  const parked = box.right < -2000 && style.left.startsWith("-");
  return parked ? { why: `${describe(el)} is placed outside the page`, final: false } : null;
}

/**
 * What hides this child of el although el itself is drawn.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {Node} child @returns {Concealment | null}
 */
function folding(el, style, child) {
  if (style.contentVisibility === "hidden") return { why: `not rendered: ${describe(el)} hides its content`, final: true };
  if (!(el instanceof HTMLDetailsElement) || el.open || child === el.querySelector(":scope > summary")) return null;
  if (getComputedStyle(el, "::details-content").contentVisibility !== "hidden") return null;
  return { why: `inside a closed ${describe(el)}`, final: true };
}

/** Whether el's letters have no colour, and nothing else gives them a shape. @param {Element} el @param {CSSStyleDeclaration} style */
function hasClearColour(el, style) {
  if (alphaOf(style.webkitTextFillColor) >= 0.08 || isOutlined(style) || el instanceof SVGElement) return false;
  return !lineage(el).some((e) => getComputedStyle(e).backgroundClip.includes("text"));
}

/** @param {CSSStyleDeclaration} style */
function isOutlined(style) {
  return style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px";
}

/**
 * What hides a text that el itself holds.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {string} text @returns {Concealment | null}
 */
function textConcealment(el, style, text) {
  if (style.visibility !== "visible") return { why: `${describe(el)} has visibility: ${style.visibility}`, final: false };
  if (style.fontSize === "0px") return { why: `${describe(el)} has font-size: 0`, final: true };
  if (style.getPropertyValue("-webkit-text-security") !== "none") return { why: `${describe(el)} shows dots in its place`, final: true };
  if (isLigatureIcon(text, style)) return { why: `the font of ${describe(el)} draws it as an icon`, final: true };
  return hasClearColour(el, style) ? { why: "its colour is transparent", final: false } : null;
}

/**
 * What hides node, looking at it and its ancestors. An ancestor's opacity does not reach into the top layer.
 * @param {Node} node @returns {Concealment | null}
 */
function hiddenBy(node) {
  /** @type {Concealment | null} */
  let found = null;
  let child = node;
  let escaped = false;
  for (const el of lineage(node)) {
    const style = getComputedStyle(el);
    if (style.display === "") return { why: "not rendered: no slot takes it", final: true };
    const own = !escaped || style.display === "none" ? concealment(el, style) : null;
    const hidden = (el === child ? null : folding(el, style, child)) ?? own;
    if (hidden?.final) return hidden;
    found ??= hidden;
    escaped ||= inTopLayer(el);
    child = el;
  }
  return found;
}

/**
 * The effects that ancestors put on node. Tinted means that its colours are changed on the way to the screen.
 * @param {Node} node
 */
function effectsOn(node) {
  const effects = { opacity: 1, tinted: false, blurredBy: "", floating: false };
  for (const el of lineage(node)) {
    const style = getComputedStyle(el);
    if (style.display === "contents") continue;
    effects.opacity *= Number(style.opacity);
    effects.tinted ||= style.mixBlendMode !== "normal" || !/^(none|(drop-shadow\(.*\)|blur\(.*\)))$/.test(style.filter);
    if (blurs(style.filter)) effects.blurredBy = describe(el);
    effects.floating ||= style.position === "fixed";
    if (inTopLayer(el)) break;
  }
  return effects;
}

/** @param {string} filter A computed filter. */
function blurs(filter) {
  return Number(/blur\(([\d.]+)px\)/.exec(filter)?.[1]) >= 3;
}

/** @param {string} colour A computed colour. */
function alphaOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);
}
