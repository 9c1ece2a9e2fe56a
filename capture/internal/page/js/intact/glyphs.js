// Characters that are drawn as a box, or as the mark for one that could not be decoded.

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* missingGlyphs(inspection) {
  /** Whether each character is missing, by font and character. @type {Map<string, boolean>} */
  const known = new Map();
  for (const segment of [...inspection.scan.segments, ...iconSegments(inspection)]) {
    // U+FFFC stands for generated text that was not read.
    const unusual = segment.size ? [...segment.text.matchAll(/[^\0-\u00FF\uFFFC]/gu)] : [];
    if (!unusual.length || !inspection.includes(holderOfSegment(segment))) continue;
    if (inspection.isLate()) return;
    const el = holderOfSegment(segment);
    const style = getComputedStyle(el, segment.pseudo);
    const font = `${style.fontStyle} ${style.fontWeight} ${style.fontFamily}`;
    const match = unusual.find(({ 0: character }) => {
      if (character === "\uFFFD") return !isCodeSample(el) && !/U\+FFFD|replacement char/i.test(blockOf(el).textContent);
      if (!known.has(font + character)) known.set(font + character, missingGlyph(character, style) !== undefined);
      return known.get(font + character);
    });
    if (!match) continue;
    const code = `U+${match[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    const message = match[0] === "\uFFFD" ? `${excerptOf(segment.text)} has ${code} in the place of a character that could not be decoded` : `no font has the character ${code}, which is drawn as a box`;
    yield suspectInText(segment, match.index, match.index + match[0].length, message);
  }
}

/** The generated characters of icon fonts, which a reading leaves out since they are not text. @param {Inspection} inspection @returns {Generator<Segment>} */
function* iconSegments(inspection) {
  if (isVast() && !inspection.scan.mayUse("@font-face")) return;
  for (const node of inspection.elements.filter((el) => !NO_PSEUDO.has(el.localName) && el.checkVisibility())) {
    for (const pseudo of ["::before", "::after"]) {
      const style = getComputedStyle(node, pseudo);
      const text = style.content.match(/\p{Private_Use}/gu)?.join("");
      const shows = text && style.display !== "none" && Number(style.opacity) >= 0.3 && !textConcealment(node, style, text);
      if (shows) yield { node, pseudo, text, size: parseFloat(style.fontSize) };
    }
  }
}
