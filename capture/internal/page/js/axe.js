// Runs axe-core, which Go has put into this world, on one document at a time.

/** @returns {any} */
function axeCore() {
  return Reflect.get(globalThis, "axe");
}

/**
 * Scans this document, and says which of its frames are to be scanned and in what context.
 * @param {unknown} context @param {object} options @param {Element[]} owners
 */
async function scanPart(context, options, owners) {
  const axe = axeCore();
  /** @type {{frameSelector: unknown, frameContext: unknown}[]} */
  const frames = axe.utils.getFrameContexts(context, options);
  return {
    frames: frames.map((frame) => ({ index: owners.indexOf(axe.utils.shadowSelect(frame.frameSelector)), context: frame.frameContext })),
    part: await axe.runPartial(context, options),
  };
}

/** Joins the parts, and returns one finding for each node. @param {unknown[]} parts @param {object} options */
async function finishScan(parts, options) {
  const results = await axeCore().finishRun(parts, options);
  /** @param {any[]} rules */
  const findings = (rules) =>
    rules.flatMap((rule) =>
      rule.nodes.map((/** @type {any} */ node) => ({
        rule: rule.id,
        impact: node.impact ?? rule.impact ?? "",
        help: rule.help,
        helpUrl: rule.helpUrl,
        element: node.html,
        summary: node.failureSummary ?? "",
        path: node.target,
      })),
    );
  return { version: results.testEngine.version, violations: findings(results.violations), undecided: findings(results.incomplete) };
}
