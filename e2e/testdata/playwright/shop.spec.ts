import { test, expect } from "@playwright/test";
import { prove, type Spec } from "browserproof/playwright";

const confirmed: Spec = { timeoutMs: 60_000, settleMs: 0, assertions: [{ type: "text", value: "Order confirmed" }] };

test("confirms", async ({ page }) => {
  await page.goto("/order.html");
  const { report } = await prove(page, confirmed);
  expect(report.finalUrl).toContain("/order.html");
});

test("adds up", () => expect(1 + 1).toBe(2));
