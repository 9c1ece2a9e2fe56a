// What a font makes of a text: an icon in place of a word, or a box in place of a character.

/** Made on first use, since most pages never need it. @type {OffscreenCanvasRenderingContext2D} */
let fontPen;
const FONT_SIZE = 32;

/** @param {CSSStyleDeclaration} style */
function useFontOf(style) {
  fontPen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(64, 48).getContext("2d", { willReadFrequently: true }));
  fontPen.font = `${style.fontStyle} ${style.fontWeight} ${FONT_SIZE}px ${style.fontFamily}`;
}

/** The families of the page's own fonts that have loaded, in lower case. Each reading finds them anew. @type {Set<string>} */
let webFonts = new Set();

function findWebFonts() {
  webFonts = new Set([...document.fonts].filter((font) => font.status === "loaded").map((font) => font.family.replace(/["']/g, "").toLowerCase()));
}

/**
 * Whether an icon font draws a text as one picture. The word then takes about one
 * square, and nothing like the room that its letters take one by one.
 * @param {string} text @param {CSSStyleDeclaration} style
 */
function isLigatureIcon(text, style) {
  if (!webFonts.size || !/^\s*[\w-]{2,40}\s*$/.test(text) || !webFonts.has(style.fontFamily.split(",")[0].replace(/["']/g, "").toLowerCase())) return false;
  useFontOf(style);
  const word = shownCase(text.trim(), style, false);
  const whole = fontPen.measureText(word).width;
  if (whole > FONT_SIZE * 1.6) return false;
  const apart = [...word].reduce((sum, letter) => sum + fontPen.measureText(letter).width, 0);
  return Math.abs(whole - apart) > 0.3 * Math.max(whole, apart);
}

/** @param {string} character */
function shapeOf(character) {
  fontPen.clearRect(0, 0, 64, 48);
  fontPen.fillText(character, 8, 36);
  return new Uint8Array(fontPen.getImageData(0, 0, 64, 48).data);
}

/** A character's size and its topmost row of ink, which tell a box from a glyph whatever is written inside it. @param {string} character */
function outlineOfGlyph(character) {
  const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = fontPen.measureText(character);
  const shape = shapeOf(character);
  const row = 64 * 4;
  const top = Math.floor(shape.findIndex((value) => value > 0) / row) * row;
  return [width, actualBoundingBoxAscent, actualBoundingBoxDescent, top, ...shape.subarray(top, top + row)].join();
}

/** The first character of a text that no font has, if any. It is drawn as the same box as a code point that is never a character. @param {string} text @param {CSSStyleDeclaration} style */
function missingGlyph(text, style) {
  if (!/[^\0-\u00FF]/.test(text)) return undefined;
  const unusual = [...new Set(text.match(/[^\0-\u00FF\s\p{Cf}\p{M}]/gu))].slice(0, 40);
  if (!unusual.length) return undefined;
  useFontOf(style);
  const box = shapeOf("\u{10FFFF}");
  const isBox = (/** @type {string} */ character) => shapeOf(character).every((value, i) => value === box[i]);
  if (isBox("\u{10FFFE}")) return unusual.find(isBox);
  // Firefox writes a character's code in its box, with four digits or with six.
  return unusual.find((character) => outlineOfGlyph(character) === outlineOfGlyph(character.length > 1 ? "\u{10FFFF}" : "\uFDD0"));
}
