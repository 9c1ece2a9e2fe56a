// prove in a plain script, with each way in which it refuses or cannot check.
import assert from "node:assert/strict";
import { chromium } from "playwright";
import { prove, ProofError } from "browserproof/playwright";

const context = await chromium.launchPersistentContext("", { executablePath: process.env.FULL_BROWSER });
const page = await context.newPage();
const title = { type: "title", value: "Pay" };
const throws = (verdict, message, spec, options) =>
  assert.rejects(prove(page, spec, { out: "refused", ...options }), (error) => {
    assert.match(error.message, message);
    return error instanceof ProofError && error.verdict === verdict;
  });

await page.goto(process.env.ADDRESS + "/pay.html");
const { dir, report } = await prove(page, { timeoutMs: 60_000, assertions: [title] }, { nonce: "n1" });
assert.equal(report.verdict, "passed");
console.log(dir);

await throws("failed", /Card declined/, { timeoutMs: 2000, assertions: [title, { type: "text", value: "Card declined", not: true }] });
await throws("failed", /before attaching were not observed/, { timeoutMs: 500, assertions: [title, { type: "noErrors" }] });
await throws("error", /"steps" would have no effect/, { steps: [{ action: "reload" }], assertions: [title] });
await throws("error", /did you mean "text"/, { assertions: [{ type: "txet", value: "a" }] });
await throws("error", /a blank page would pass/, { assertions: [{ ...title, not: true }] });
await throws("error", /"matches" is a RegExp/, { assertions: [{ type: "title", matches: /Pay/ }] });
await throws("error", /"value" is undefined/, { assertions: [{ type: "cookie", key: "a", value: undefined }] });
await throws("error", /"selector" is a \w*Locator/, { assertions: [{ type: "visible", selector: page.locator("h1") }] });
await throws("error", /no option "stict"/, { assertions: [title] }, { stict: true });
await throws("error", /cannot read the spec/, "missing.yaml");
await throws("error", /prove takes a Playwright page, and a spec/, undefined);

// A dialog that the script holds open stays open, and is still the script's to answer.
const opened = page.waitForEvent("dialog");
const answer = page.evaluate(() => confirm("Pay now?"));
const dialog = await opened;
await throws("error", /dialog/, { assertions: [title] });
await dialog.accept();
assert.equal(await answer, true);

await page.close();
await throws("error", /the page is closed/, { assertions: [title] });
await context.close();
