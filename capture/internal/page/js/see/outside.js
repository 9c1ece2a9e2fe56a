// What an element paints outside its own box: its outline, its shadows, its pseudo-elements and its positioned parts.

/** @param {number} margin @param {DOMRect} rect @returns {Rect} */
function grownBy(margin, { x, y, width, height }) {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/** @param {CSSStyleDeclaration} style */
function reachOfOutline(style) {
  return style.outlineStyle === "none" ? 0 : parseFloat(style.outlineWidth) + parseFloat(style.outlineOffset);
}

/** The outer shadows of a box: how far each is moved, and how far it then reaches beyond that. @param {CSSStyleDeclaration} style */
function shadowsOf(style) {
  /** @param {string} shadow @param {number} blurs How many times its radius a blur reaches. */
  const parse = (shadow, blurs) => {
    const [x = 0, y = 0, blur = 0, spread = 0] = (shadow.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);
    return { offset: Math.max(Math.abs(x), Math.abs(y)), growth: blurs * blur + spread };
  };
  const ofBox = style.boxShadow.split(/,(?![^(]*\))/).filter((shadow) => shadow !== "none" && !shadow.includes("inset"));
  return [...ofBox.map((shadow) => parse(shadow, 1)), ...style.filter.split("drop-shadow").slice(1).map((shadow) => parse(shadow, 2))];
}

/**
 * How far beyond its box hiding an element may change the picture. The first elements in it
 * count too, since a dialog is often a wrapper around the card that has the shadow.
 * @param {Element} root
 */
function spillOf(root) {
  const styles = [...elementsUnder(root).take(12)].map((el) => getComputedStyle(el));
  return Math.max(0, ...styles.flatMap((style) => [reachOfOutline(style), ...shadowsOf(style).map(({ offset, growth }) => offset + growth)]));
}

/**
 * How far beyond its box to look for an element that is only an outline or shadows, such as a selection's frame or a spinner of dots.
 * For any other it is 0, since a shadow that shows from under a cover does not make its owner seen.
 * @param {Element} el
 */
function reachOfFrame(el) {
  const RIM = 4;
  if (el.childElementCount > 0 || shadowOf(el) || !el.matches("div, span") || el.getClientRects().length === 0) return 0;
  const style = getComputedStyle(el);
  return paintsWithin(style) ? 0 : Math.max(0, reachOfOutline(style), ...shadowsOf(style).map(({ offset }) => offset + RIM));
}

/**
 * Where an element's pseudo-elements may paint outside its own box, as those of a spinner do.
 * They have no rectangles to ask for, so these are worked out from their styles, with room for a transform.
 * @param {Element} el @returns {DOMRect[]}
 */
function generatedOutside(el) {
  return ["::before", "::after"].flatMap((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    if (!(el instanceof HTMLElement) || style.content === "none" || style.display === "none" || (style.content === '""' && !hasShape(style))) return [];
    const px = (/** @type {string[]} */ ...lengths) => lengths.reduce((sum, length) => sum + (parseFloat(length) || 0), 0);
    const width = px(style.width, style.borderLeftWidth, style.borderRightWidth);
    const height = px(style.height, style.borderTopWidth, style.borderBottomWidth);
    const own = el.getBoundingClientRect();
    const origin = originOfGenerated(el, own, style.position);
    const room = style.transform === "none" ? 0 : Math.max(width, height) / 2;
    const rect = new DOMRect(origin.x + px(style.left, style.marginLeft) - room, origin.y + px(style.top, style.marginTop) - room, width + 2 * room, height + 2 * room);
    return rect.width * rect.height > 0 && overlap(rect, own) < 0.25 ? [rect] : [];
  });
}

/** The point from which a pseudo-element's left and top count. @param {HTMLElement} el @param {DOMRect} own @param {string} position */
function originOfGenerated(el, own, position) {
  if (position === "fixed") return { x: 0, y: 0 };
  if (position !== "absolute") return own;
  const holder = lineage(el).find((around) => getComputedStyle(around).position !== "static");
  return holder?.getBoundingClientRect() ?? { x: -scrollX, y: -scrollY };
}

/** Whether el is placed against something outside a box around it, which then does not clip it. @param {Element} el @param {Element} box */
function escapesClip(el, box) {
  const { position } = getComputedStyle(el);
  return position === "fixed" || (position === "absolute" && el instanceof HTMLElement && el.offsetParent !== null && !holds(box, el.offsetParent));
}
