// Animations: waiting for those that end, and holding those that do not.

/** The running animations in the tree scopes of nodes. @param {Node[]} nodes */
function runningAnimations(nodes) {
  const roots = new Set([document, ...nodes.map((node) => /** @type {Document | ShadowRoot} */ (node.getRootNode()))]);
  return [...roots].flatMap((root) => root.getAnimations?.() ?? []).filter((a) => a.playState === "running" && a.timeline instanceof DocumentTimeline);
}

/** @param {Animation} animation */
function isEndless(animation) {
  return animation.effect?.getComputedTiming().endTime === Infinity;
}

/** The element around a node that slides without end, as a ticker or a carousel does, if there is one. @param {Node} node */
function tickerAround(node) {
  const slides = (/** @type {ComputedKeyframe} */ frame) => /translate/.test(String(frame.transform)) || ["translate", "left", "right", "top", "marginLeft"].some((name) => name in frame);
  const sliding = runningAnimations([node]).filter(isEndless).map((animation) => /** @type {KeyframeEffect} */ (animation.effect)).filter((effect) => !effect.pseudoElement && effect.getKeyframes().some(slides));
  return lineage(node).find((el) => el.localName === "marquee" || sliding.some((effect) => effect.target === el));
}

/** @param {Element} el */
function isLit(el) {
  const style = getComputedStyle(el);
  return Number(style.opacity) > 0.5 && style.visibility === "visible";
}

/**
 * Waits while pieces are fading or sliding, but not for a toast whose one
 * animation fades it in, holds it and fades it out. What blinks is waited for until it is on.
 * @param {Piece[]} pieces @param {number} ms
 */
async function waitForRest(pieces, ms) {
  const ancestors = new Set(pieces.flatMap((piece) => [...lineage(piece.node)]));
  const targets = () =>
    runningAnimations([...ancestors])
      .flatMap((animation) => {
        const effect = /** @type {KeyframeEffect} */ (animation.effect);
        if (!effect.target || !ancestors.has(effect.target)) return [];
        const blinks = () => effect.getKeyframes().some((frame) => "opacity" in frame || "visibility" in frame);
        return !isEndless(animation) || (!isLit(effect.target) && blinks()) ? effect.target : [];
      });
  const looks = (/** @type {Element[]} */ els) => els.map((el) => `${getComputedStyle(el).opacity} ${rectOf(el.getBoundingClientRect())}`).join();
  for (const end = performance.now() + ms; performance.now() < end; ) {
    const moving = targets();
    if (!moving.length) return;
    const before = looks(moving);
    await nextFrame();
    if (looks(moving) === before && moving.every(isLit)) return;
  }
}

/** @type {Map<Animation, number>} */
const heldRates = new Map();
let holdTimer = 0;

/** Holds spinners and tickers where they are, so that pictures can be compared. @param {Piece[]} pieces */
async function holdEndless(pieces) {
  for (const animation of runningAnimations(pieces.map((piece) => piece.node)).filter(isEndless)) {
    if (!heldRates.has(animation)) heldRates.set(animation, animation.playbackRate);
    animation.playbackRate = 0;
  }
  clearTimeout(holdTimer);
  holdTimer = setTimeout(releaseEndless, 10000);
  if (heldRates.size) await nextFrame();
}

function releaseEndless() {
  clearTimeout(holdTimer);
  for (const [animation, rate] of heldRates) animation.playbackRate = rate;
  heldRates.clear();
}
