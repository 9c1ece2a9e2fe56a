/**
 * Draws the recorder's controls in a blank window of their own.
 * @typedef {{lines: string[][], picking: string, message: string, canFinish: boolean, runId: string}} State
 */
function panel() {
  const STYLE = `
    * { box-sizing: border-box; margin: 0 }
    body { display: flex; flex-direction: column; gap: 10px; height: 100vh; padding: 14px; font: 14px/1.4 system-ui, sans-serif; color: #1c2330; background: #f6f7f9 }
    h1 { font-size: 16px }
    h1::before { content: ""; display: inline-block; width: 11px; height: 11px; margin-right: 8px; border-radius: 50%; background: #d92d20 }
    h2 { font-size: 13px; font-weight: 600; color: #4b5565 }
    div { display: flex; gap: 6px }
    button { flex: 1; height: 34px; border: 1px solid #b9c0cc; border-radius: 6px; font: inherit; color: inherit; background: white; cursor: pointer }
    button[aria-pressed=true], #finish:enabled { border-color: #1d4ed8; color: white; background: #1d4ed8 }
    button:disabled { opacity: .5; cursor: default }
    #finish { flex: 2 }
    p { min-height: 40px }
    ol { flex: 1; overflow: auto; padding: 6px 8px 6px 32px; border: 1px solid #d7dbe3; border-radius: 6px; font-size: 13px; background: white }
    small { font-size: 12px; color: #4b5565 }
    code { font-size: 13px; font-weight: 600; user-select: all }
    li { padding: 3px 0; overflow-wrap: anywhere }
    li b { margin-right: 6px }
    li.check b { color: #067647 }`;
  /** @param {string} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children */
  const make = (tag, properties, ...children) => {
    const el = Object.assign(document.createElement(tag), properties);
    el.append(...children);
    return el;
  };

  /** The buttons that were pressed and not yet asked for. @type {string[]} */
  const pressed = [];
  let wake = () => {};
  /** @param {string} id @param {string} label @param {string} title */
  const button = (id, label, title) => make("button", { id, title, onclick: () => (pressed.push(id), wake()) }, label);
  const pickers = [
    button("text", "Text", "Check that a text is seen"),
    button("visible", "Element", "Check that an element is seen"),
    button("value", "Value", "Check what a field holds, or whether a box is ticked"),
    button("hover", "Hover", "Add a step that moves the pointer over an element"),
  ];
  const undo = button("undo", "Undo", "Drop the last line; the page stays as it is");
  const finish = button("finish", "Finish", "End the recording");
  const message = make("p", { role: "status" });
  const list = make("ol", { ariaLabel: "Steps and checks" });
  const runId = make("code", {});
  document.title = "browserproof recorder";
  document.head.append(make("style", {}, STYLE));
  document.body.replaceChildren(
    make("h1", {}, "Recording"),
    make("h2", {}, "Check what should be true"),
    make("div", {}, ...pickers.slice(0, 3), button("address", "Address", "Check the path of the page's address")),
    message,
    list,
    make("small", {}, "In a name that must be new in each run, type ", runId),
    make("div", {}, pickers[3], undo, finish),
  );

  /** @param {string[]} members An entry's keys with their values, the first of which is its action or type. */
  const line = ([first, ...rest]) => {
    const [key, word] = first.split(": ");
    return make("li", { className: key === "type" ? "check" : "" }, make("b", {}, key === "type" ? `✓ ${word}` : word), rest.join(", "));
  };
  let shown = "";
  return {
    /** @param {State} state */
    show(state) {
      for (const picker of pickers) picker.ariaPressed = String(picker.id === state.picking);
      undo.toggleAttribute("disabled", !state.lines.length);
      finish.toggleAttribute("disabled", !state.canFinish);
      if (!runId.textContent) runId.textContent = state.runId; // writing it again would drop a selection
      message.textContent = state.message;
      // A person who has scrolled up is left there until the lines change.
      if (shown === (shown = JSON.stringify(state.lines))) return;
      list.replaceChildren(...state.lines.map(line));
      list.scrollTop = list.scrollHeight;
    },
    /** Waits for a button, and returns its id. */
    async next() {
      while (!pressed.length) await new Promise((resolve) => (wake = () => resolve(null)));
      return pressed.shift();
    },
  };
}
