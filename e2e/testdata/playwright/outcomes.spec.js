// Each way in which a test and its proofs can end. They run with one retry.
const { test, expect } = require("@playwright/test");
const { prove } = require("browserproof/playwright");

const holds = { timeoutMs: 60_000, settleMs: 0, assertions: [{ type: "title", value: "Order" }] };
const unseen = { timeoutMs: 1000, assertions: [{ type: "text", value: "Refund issued" }] };

test.describe("once", () => {
  test.describe.configure({ retries: 0 });
  test.beforeEach(({ page }) => page.goto("/order.html"));

  test("fails after its proof", async ({ page }) => {
    await prove(page, holds);
    expect("hunter2-typed").toBe("");
  });

  test("claims what is not seen", async ({ page }) => {
    await prove(page, unseen);
  });

  test("catches the error", async ({ page }) => {
    await prove(page, unseen).catch(() => {});
  });

  test("does not await", async ({ page }) => {
    prove(page, { timeoutMs: 60_000, assertions: [{ type: "text", value: "Never" }] }).catch(() => {});
  });
});

test("is flaky", async ({ page }, info) => {
  await page.goto("/order.html");
  await prove(page, holds);
  expect(info.retry).toBe(1);
});

test("makes no proof", () => {});

test("is skipped", () => test.skip(true, "no printer"));

test.fail("fails as expected", () => expect(1).toBe(2));
