// Images and style sheets that did not load.

/** @param {Inspection} inspection @returns {Generator<Suspect>} */
function* brokenStyleSheets(inspection) {
  for (const element of inspection.select("link[rel~=stylesheet i]:not([rel~=alternate i], [disabled]), style")) {
    if (!(element instanceof HTMLLinkElement || element instanceof HTMLStyleElement) || !matchMedia(element.media).matches) continue;
    const [address] = failedSheets(element.sheet, element instanceof HTMLLinkElement ? element.href : "", inspection.failed);
    if (address) yield { element, piece: new BoxPiece(element), message: `the style sheet ${address} did not load` };
  }
}

/**
 * The addresses of a style sheet, and of those that it imports, that did not load. A browser
 * leaves an empty sheet in the place of one that failed, so the answer to its request decides.
 * @param {CSSStyleSheet | null} sheet @param {string} address @param {Set<string>} failed @returns {Generator<string>}
 */
function* failedSheets(sheet, address, failed) {
  /** @type {CSSRule[]} */
  let rules = [];
  try {
    rules = [...(sheet?.cssRules ?? [])];
  } catch {
    // Those of another site cannot be read, and nor can those of a sheet that never came.
  }
  if (address && !rules.length) {
    const timing = /** @type {(PerformanceResourceTiming & {contentType?: string}) | undefined} */ (performance.getEntriesByName(address).at(-1));
    // A server that answers every address with its application sends a page in the sheet's place.
    if (!sheet || hasFailed(address, failed) || timing?.contentType === "text/html") yield address;
  }
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && matchMedia(rule.media.mediaText).matches && !rule.supportsText) {
      yield* failedSheets(rule.styleSheet, URL.parse(rule.href, sheet?.href ?? document.baseURI)?.href ?? "", failed);
    }
  }
}

/** In a tab that we joined late, only the page's own record of its requests can tell. @param {string} address @param {Set<string>} failed */
function hasFailed(address, failed) {
  const timing = /** @type {PerformanceResourceTiming | undefined} */ (performance.getEntriesByName(address).at(-1));
  return failed.has(address.split("#")[0]) || (timing?.responseStatus ?? 0) >= 400;
}

/** @param {Inspection} inspection @returns {Promise<Suspect[]>} */
async function brokenImages(inspection) {
  const images = inspection.select("img").filter((el) => el instanceof HTMLImageElement).filter((el) => !hiddenBy(el)?.final);
  await loadLazyImages(images, inspection);
  /** @type {Suspect[]} */
  const suspects = [];
  /** @type {(element: Element, message: string) => void} */
  const suspect = (element, message) => {
    const { width, height } = element.getBoundingClientRect();
    // Anything smaller is a counter of visits, or has taken no room.
    if (Math.min(width, height) > 3 && !hiddenBy(element)) suspects.push({ element, message, piece: new BoxPiece(element), confirm: () => showsElement(element) });
  };
  for (const image of images.filter(isBrokenImage)) {
    const address = image.currentSrc || image.getAttribute("src");
    // An SVG image may have no size of its own, but it can be decoded.
    if (address && !(await image.decode().then(() => true, () => false))) suspect(image, `the image ${shortAddress(address)} did not load`);
    else if (address === "" && image.alt && !waitsForScript(image)) suspect(image, `the image ${excerptOf(image.alt)} has an empty address`);
  }
  const anyFailed = inspection.failed.size > 0 || performance.getEntriesByType("resource").some((entry) => /** @type {PerformanceResourceTiming} */ (entry).responseStatus >= 400);
  for (const el of anyFailed ? inspection.elements : []) {
    if (inspection.isLate()) break;
    const address = otherImagesOf(el).find((address) => hasFailed(address, inspection.failed));
    if (address) suspect(el, `the image ${address} did not load`);
  }
  return suspects;
}

/** @param {string} address */
function shortAddress(address) {
  return address.startsWith("data:") ? `${address.split(/[;,]/)[0]},…` : address;
}

/** The addresses of the images that an element shows other than as an <img>. @param {Element} el */
function otherImagesOf(el) {
  const styles = ["", "::before", "::after"].map((pseudo) => getComputedStyle(el, pseudo)).filter((style, pseudo) => !pseudo || style.content !== "none");
  const inStyles = styles.flatMap((style) => [...`${style.backgroundImage}${style.maskImage}${style.content}`.matchAll(/url\("(http[^"]+)"\)/g)].map((match) => match[1]));
  if (el instanceof SVGImageElement) return [URL.parse(el.href.baseVal, document.baseURI)?.href ?? ""];
  if (el instanceof HTMLInputElement && el.type === "image") return [el.src];
  return el instanceof HTMLVideoElement && el.poster && !el.played.length ? [el.poster] : inStyles;
}

/** Whether an image's address is kept aside, for a script to put in when the image comes near. @param {HTMLImageElement} image */
function waitsForScript(image) {
  return image.matches("[data-src], [data-srcset], [data-lazy-src], [data-original]") && !/^(http|file|blob)/.test(image.currentSrc);
}

/** The images that we have scrolled to for a script's sake. One that no script has loaded by then is left alone. @type {WeakSet<Element>} */
const visitedImages = new WeakSet();

/** Scrolls to the images that load only when they come near, and waits for them. @param {HTMLImageElement[]} images @param {Inspection} inspection */
async function loadLazyImages(images, inspection) {
  const reachable = (/** @type {Element} */ el) => {
    const { x, y, width, height } = el.getBoundingClientRect();
    const part = uncutPart(new DOMRect(x, y, width || 1, height || 1), inspection.clips.around(el));
    return part.width * part.height > 0 && x + width >= -scrollX && el.checkVisibility({ visibilityProperty: true });
  };
  const waiting = images.filter((image) => (!image.complete || (waitsForScript(image) && !visitedImages.has(image))) && reachable(image));
  if (!waiting.length) return;
  for (const image of waiting) {
    if ((image.complete && !waitsForScript(image)) || visitedImages.has(image) || inspection.isLate()) continue;
    bringIntoView(new BoxPiece(image), 0.1);
    await nextFrame();
    if (waitsForScript(image)) await sleep(100);
    for (const shown of waiting) if (shown === image || (!isFarFromWindow(shown) && !scrolledOutOf(shown.getBoundingClientRect(), new Clips().around(shown)))) visitedImages.add(shown);
  }
  const patience = Math.min(inspection.deadline, performance.now() + 2000);
  while (waiting.some((image) => !image.complete) && performance.now() < patience) await sleep(30);
  if (scrollBack()) await nextFrame();
  const loading = waiting.find((image) => !image.complete);
  if (loading) inspection.unfinished ||= `the image ${shortAddress(loading.src)} is still loading`;
  inspection.clips = new Clips(); // The images have moved what is below them.
}

/** Whether a part of an element shows in the window as it stands. A tint over it does not hide it, unless that darkens the whole window. @param {Element} el */
function showsElement(el) {
  const hides = (/** @type {Element} */ cover) => alphaOf(getComputedStyle(cover).backgroundColor) > 0.9 || cover.matches("img, video, canvas, iframe") || fillsWindow(cover);
  return effectsOn(el).opacity >= 0.3 && aimsAt(el).some(([x, y]) => {
    const { present, covers } = hitTest(el, x, y);
    return present && !covers.some((cover) => hides(cover) && !isLightTint(cover));
  });
}

/** @param {Element} el */
function fillsWindow(el) {
  const shown = intersection(el.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight));
  return shown.width >= innerWidth * 0.9 && shown.height >= innerHeight * 0.9;
}
