// Makes a document look the same each time that it is pictured for a comparison, and undoes that.

/** @type {(() => void)[]} */
let undoStillness = [];
let stillnessTimer = 0;

function endStillness() {
  clearTimeout(stillnessTimer);
  for (const undo of undoStillness.reverse()) undo();
  undoStillness = [];
}

/**
 * Waits for fonts and pictures, hides the caret, and holds each animation at
 * its end, or at its start if it has none. No animation is ended, so no event fires.
 * @param {(Document | ShadowRoot)[]} roots
 */
async function beginStillness(roots) {
  endStillness();
  const loading = [...document.images].filter((img) => !img.complete && inViewport(rectOf(img.getBoundingClientRect())));
  await Promise.race([Promise.allSettled([document.fonts.ready, ...loading.map((img) => img.decode())]), sleep(2000)]);
  undoStillness.push(adopt("@layer { * { caret-color: transparent !important } }", roots));
  for (const animation of runningAnimations(roots).filter((a) => a.id !== OURS)) {
    const { currentTime, playbackRate } = animation;
    animation.playbackRate = 0;
    animation.currentTime = isEndless(animation) ? 0 : Number(animation.effect?.getComputedTiming().endTime) - 0.01;
    undoStillness.push(() => {
      animation.currentTime = currentTime;
      animation.playbackRate = playbackRate;
    });
  }
  stillnessTimer = setTimeout(endStillness, 60000);
  await nextFrame();
}
