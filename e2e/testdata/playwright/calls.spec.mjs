// Calls that are unusual. None should fail: those that must throw are in outcomes.spec.js and script.mjs.
import { test, expect } from "@playwright/test";
import { prove } from "browserproof/playwright";

const timeoutMs = 60_000;

test("takes turns, opens ${another} tab, and stays out of the trace", async ({ page, context }) => {
  await context.addCookies([{ name: "cart", value: "3", url: process.env.ADDRESS }]);
  await context.tracing.start({ snapshots: true });
  await page.goto("/order.html");
  await Promise.all([
    prove(page, "order.yaml"),
    prove(page, {
      timeoutMs,
      assertions: [
        { type: "text", value: "Card declined", at: "/bank.html" },
        { type: "api", url: "/bank.html", contains: "Try again" },
        { type: "cookie", key: "cart", equals: "3" },
      ],
    }),
  ]);
  await page.getByText("Thank you").click();
  await context.tracing.stop({ path: "trace.zip" });
  await expect.poll(() => context.pages().length).toBe(1);
});
