// An agent with no model: it fills in a form through the tools of Playwright MCP or of chrome-devtools-mcp.
// Arguments: "playwright" or "devtools", the browser's address, and then steps such as "type|Name|Ada", "choose|Size|L" and "click|Save".
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [which, address, ...steps] = process.argv.slice(2);
const [command, ...args] = {
  playwright: ["playwright-mcp", "--cdp-endpoint", address],
  devtools: ["chrome-devtools-mcp", "--browser-url", address, "--no-usage-statistics", "--no-performance-crux"],
}[which];
const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], env: { ...process.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" } });
const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
let id = 0;

async function ask(method, params) {
  send({ id: ++id, method, params });
  for (;;) {
    const answer = JSON.parse((await lines.next()).value);
    if (answer.method || answer.id !== id) continue;
    if (answer.error || answer.result.isError) throw new Error(JSON.stringify(answer));
    return answer.result;
  }
}

const tool = async (name, args) => (await ask("tools/call", { name, arguments: args })).content[0].text;

await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "script", version: "1" } });
send({ method: "notifications/initialized" });
const playwright = which === "playwright";
const pageId = playwright ? 0 : Number((await tool("list_pages", {})).match(/^(\d+):/m)[1]);
const snapshot = await (playwright ? tool("browser_snapshot", {}) : tool("take_snapshot", { pageId }));
for (const step of steps) {
  const [action, name, value] = step.split("|");
  const control = `(?:textbox|combobox|checkbox|button) "${name}`;
  const target = name && snapshot.match(new RegExp(playwright ? `${control}.*?\\[ref=(\\w+)\\]` : `uid=(\\S+) ${control}`))[1];
  const fill = ["fill", { pageId, uid: target, value }];
  const ways = {
    type: [["browser_type", { target, text: value }], fill],
    choose: [["browser_select_option", { target, values: [value] }], fill],
    click: [["browser_click", { target }], ["click", { pageId, uid: target }]],
    look: [["browser_take_screenshot", {}], ["take_screenshot", { pageId }]],
  };
  await tool(...ways[action][playwright ? 0 : 1]);
}
server.stdin.end();
