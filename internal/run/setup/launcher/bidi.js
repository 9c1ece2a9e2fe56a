// Fits Playwright's support for WebDriver BiDi to a Firefox that browserproof has started.
// It reaches into the driver's own classes, which the pinned digest keeps as they are.
'use strict';

/**
 * Lets connectOverCDP reach a Firefox over WebDriver BiDi. Playwright can drive
 * a stock Firefox, but only one that it has launched itself, and Firefox has room for one client.
 * @param {Record<string, any>} parts Playwright's own classes, which its bundle does not export
 * @returns {void}
 */
function allowBidi({ Chromium, BidiBrowser, WebSocketTransport, RecentLogsCollector }) {
  const overCdp = Chromium.prototype.connectOverCDP;
  Chromium.prototype.connectOverCDP = async function (/** @type {unknown} */ progress, /** @type {any} */ params) {
    const isBidi = (/** @type {{name: string, value: string}} */ header) => header.name === 'Browserproof-Protocol' && header.value === 'bidi';
    if (!params.headers?.some(isBidi)) return overCdp.call(this, progress, params);
    const transport = await WebSocketTransport.connect(progress, params.endpointURL);
    const close = () => transport.closeAndWait();
    const { artifactsDir } = params;
    return BidiBrowser.connect(this.attribution.playwright, transport, {
      name: 'firefox',
      browserType: 'firefox',
      persistent: { noDefaultViewport: true },
      browserProcess: { close, kill: close },
      protocolLogger: () => {},
      browserLogsCollector: new RecentLogsCollector(),
      artifactsDir,
      downloadsPath: artifactsDir,
      tracesDir: artifactsDir,
      originalLaunchOptions: {},
    });
  };
}

/**
 * Runs in a frame's isolated world. It inserts text at the focus with the browser's own
 * editor, so the page gets a real input event. If the focus is in a frame, it returns that instead.
 * @param {string} text
 */
function insertText(text) {
  const { document, InputEvent } = /** @type {any} */ (globalThis);
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!focused || focused.contentWindow) return focused;
  // A command gives no beforeinput event, and rich editors do their work in that.
  const announced = new InputEvent('beforeinput', { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true });
  if (focused.dispatchEvent(announced)) document.execCommand('insertText', false, text);
  return null;
}

/**
 * Replaces the way that Playwright fills a field over BiDi. Its own sets the value from the
 * page's world, which React does not notice, and adds to a number where it should replace it.
 * @param {Record<string, any>} parts
 * @returns {void}
 */
function fillWithTheEditor({ BidiContext, BidiKeyboard }) {
  BidiContext.prototype.extendInjectedScript = async () => {};
  BidiKeyboard.prototype.sendText = async function (/** @type {any} */ progress, /** @type {string} */ text) {
    for (let frame = this._page._page.mainFrame(); frame; ) {
      const world = await progress.race(frame.utilityContext());
      const owner = await progress.race(world.evaluateHandle(insertText, text));
      frame = await owner.asElement()?.contentFrame(progress);
      owner.dispose();
    }
  };
}

/**
 * Sends the clicks of a double click in one command. Firefox counts clicks only within one, and Playwright sends each alone.
 * @param {Record<string, any>} parts
 * @returns {void}
 */
function doubleClickAtOnce({ Mouse, BidiMouse }) {
  const oneByOne = Mouse.prototype.click;
  Mouse.prototype.click = async function (/** @type {any} */ progress, /** @type {number} */ x, /** @type {number} */ y, /** @type {any} */ options = {}) {
    if (!(this._raw instanceof BidiMouse && options.clickCount > 1)) return oneByOne.call(this, progress, x, y, options);
    await this.move(progress, x, y, { forClick: true });
    const button = ['left', 'middle', 'right'].indexOf(options.button ?? 'left');
    const click = [{ type: 'pointerDown', button }, { type: 'pointerUp', button }];
    await this._raw._performActions(progress, Array(options.clickCount).fill(click).flat());
  };
}

module.exports = (/** @type {Record<string, any>} */ parts) => {
  allowBidi(parts);
  fillWithTheEditor(parts);
  doubleClickAtOnce(parts);
};
