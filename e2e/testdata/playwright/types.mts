// This is only compiled: as it is, and as CommonJS. Each marked line must be refused.
import type { Page } from "@playwright/test";
import { prove, ProofError, type Assertion } from "browserproof/playwright";
import type Reporter from "browserproof/reporter";

export const options: Reporter.Options = { out: "evidence", key: "env://KEY", strict: true };

export async function use(page: Page) {
  const either: Assertion = { type: "anyOf", assertions: [{ type: "count", role: "row", atLeast: 2 }] };
  const { report } = await prove(page, { assertions: [either, { type: "api", url: "/a", status: { atMost: 299 } }] }, { strict: true });
  await prove(page, "order.yaml").catch((error) => error instanceof ProofError && error.proof?.dir);
  // @ts-expect-error There is no such type.
  await prove(page, { assertions: [{ type: "txt", value: "a" }] });
  // @ts-expect-error A title has no target.
  await prove(page, { assertions: [{ type: "title", value: "a", selector: "h1" }] });
  // @ts-expect-error A state needs "is".
  await prove(page, { assertions: [{ type: "state", selector: "h1" }] });
  // @ts-expect-error The test does the steps.
  await prove(page, { steps: [], assertions: [either] });
  // @ts-expect-error A locator is no page.
  await prove(page.locator("h1"), "order.yaml");
  return report.warnings[0].code;
}
