// Parts of a page whose content no reading has: pictures of text, and the rows that a virtual list has not drawn.

/** Whether a canvas is a backdrop or a veil, with the page's real text in the same place. @param {Element} canvas @param {Scan} scan */
function isDecoration(canvas, scan) {
  const box = canvas.getBoundingClientRect();
  const idle = lineage(canvas).take(3).some((el) => parseInt(getComputedStyle(el).zIndex) < 0 || el.matches("[aria-hidden=true]")) || getComputedStyle(canvas).pointerEvents === "none";
  let characters = 0;
  for (const { node, text } of scan.segments.values().filter((segment) => segment.size > 0).take(300)) {
    if (!(node instanceof Text) || overlap(rangeOf(node).getBoundingClientRect(), box) < 0.5) continue;
    // A map has a few words over it too: its buttons and its credits.
    if (idle || node.parentElement?.closest("h1, h2, main > p, body > p") || (characters += text.trim().length) > 150) return true;
  }
  return false;
}

/**
 * The canvases and PDFs under root: the first of them, and the area that they take together.
 * @param {Element} root @param {Scan} scan
 */
function picturesOfText(root, scan) {
  if (/^image\/(?!svg)|\/pdf$/.test(document.contentType)) return { element: `a file of the type ${document.contentType}`, area: innerWidth * innerHeight, readable: document.contentType.startsWith("image/") };
  const isPDF = (/** @type {Element} */ el) => el.matches("[type='application/pdf']") || /\.pdf($|[?#])/i.test(el.getAttribute("src") ?? el.getAttribute("data") ?? "");
  const found = selectAll(scan.roots, "canvas, embed, object, iframe").filter((el) => holds(root, el) && !hiddenBy(el) && (el.localName === "canvas" ? !isDecoration(el, scan) : isPDF(el)));
  // Canvases may lie in layers, and a long page may have many small charts, so only the largest counts.
  const areas = found.map((el) => el.getBoundingClientRect()).map((box) => Math.min(box.width, innerWidth) * Math.min(box.height, innerHeight));
  const largest = areas.indexOf(Math.max(...areas));
  return { element: largest < 0 ? "" : describe(found[largest]), area: areas[largest] ?? 0, readable: found[largest]?.localName === "canvas" };
}

/** The room that an element's own style attribute keeps, which is how a virtual list stands in for its other rows. @param {Element} el */
function reservedRoom(el) {
  if (!(el instanceof HTMLElement)) return 0;
  const px = (/** @type {string} */ length) => (length.endsWith("px") ? parseFloat(length) : 0);
  const { height, minHeight, paddingTop, paddingBottom, marginTop, marginBottom, flexBasis } = native(HTMLElement, "style", el);
  return Math.max(px(height), px(minHeight), px(flexBasis), px(paddingTop) + px(paddingBottom), px(marginTop) + px(marginBottom));
}

/** The span from the top of the first row to the bottom of the last, if el holds a stack of rows. @param {Element} el */
function stackOfRows(el) {
  if (el.childElementCount < 3 || el.childElementCount > 500) return null;
  const rows = childElementsOf(el).filter((row) => /\S/.test(row.textContent) || row.querySelector("img")).map((row) => row.getBoundingClientRect()).filter((box) => box.height > 0 && box.bottom > -5000);
  if (new Set(rows.map((box) => Math.round(box.top))).size < 3) return null;
  return { top: Math.min(...rows.map((box) => box.top)), bottom: Math.max(...rows.map((box) => box.bottom)), row: Math.min(...rows.map((box) => box.height)) };
}

/**
 * The list for which spacer keeps room, if its drawn rows fill all of it that shows and leave the rest blank.
 * The spacer is the rows' parent or an ancestor, or an empty element beside them or beside their parent.
 * @param {Element} spacer
 */
function virtualListAround(spacer) {
  const worded = (/** @type {Element} */ el) => /\S/.test(el.textContent) || el.querySelector("img") !== null;
  const holder = lineage(spacer).take(4).find(worded);
  if (!holder || holder === document.body || holder === document.documentElement || hiddenBy(holder)) return null;
  const list = elementsUnder(holder).take(60).find((el) => el.textContent.length >= holder.textContent.length * 0.7 && stackOfRows(el));
  const stack = list && stackOfRows(list);
  if (!stack) return null;
  const scroller = lineage(holder).find((el) => el.scrollHeight > el.clientHeight + 20 && el.clientHeight > 0 && getComputedStyle(el).overflowY !== "visible");
  const box = holder.getBoundingClientRect();
  const shown = Math.min(scroller?.clientHeight ?? innerHeight - Math.max(0, box.top), innerHeight);
  const blank = Math.max(box.height, holder.scrollHeight) - (stack.bottom - stack.top);
  return stack.bottom - stack.top >= Math.min(shown * 0.8, shown - stack.row) && blank > Math.max(3 * stack.row, 120) ? holder : null;
}

/** Whether a grid says that it has more columns than it has drawn, and can be scrolled sideways to them. @param {Element} grid */
function hasUndrawnColumns(grid) {
  const drawn = new Set([...grid.querySelectorAll("[aria-colindex]")].map((cell) => cell.getAttribute("aria-colindex"))).size;
  const sideways = (/** @type {Element} */ el) => el.scrollWidth > el.clientWidth * 1.3 && /auto|scroll/.test(getComputedStyle(el).overflowX);
  return drawn > 0 && drawn < Number(grid.getAttribute("aria-colcount")) && elementsUnder(grid).take(3000).some(sideways);
}

/** The lists of a document that draw only the rows, or the columns, that are in view. @param {Scan} scan @returns {Element[]} */
function virtualLists(scan) {
  const spacers = selectAll(scan.roots, "[style*='px']").filter((el) => reservedRoom(el) > 120).slice(0, 50);
  return [...spacers.flatMap((spacer) => virtualListAround(spacer) ?? []), ...selectAll(scan.roots, "[aria-colcount]").filter(hasUndrawnColumns)];
}

/** Why a person may read a text whose colour is clear: it is the selectable layer over a picture of it. @param {Element} el @param {Rect} rect */
function doubtAboutClearText(el, rect) {
  if (!hasClearColour(el, getComputedStyle(el)) || hiddenBy(el)) return undefined;
  const around = lineage(el).drop(1).take(4).flatMap((ancestor) => ancestor.querySelectorAll("canvas, img").values().take(20));
  const picture = around.find((candidate) => overlap(new DOMRect(...rect), candidate.getBoundingClientRect()) > 0.8 && !hiddenBy(candidate));
  return picture && `its letters are clear, but they lie over ${describe(picture)}, which may show the same words; "drawn": true reads them there`;
}
