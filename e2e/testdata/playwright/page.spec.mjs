// What prove sees of a page, and what it leaves as it was. These run in both browsers.
import { test, expect, devices } from "@playwright/test";
import { prove } from "browserproof/playwright";

const timeoutMs = 60_000;

test("sees a frame of another site", async ({ page }) => {
  await page.goto("/pay.html");
  await page.emulateMedia({ media: "print" });
  await prove(page, {
    timeoutMs,
    assertions: [
      { type: "text", value: "Card declined" },
      { type: "visible", frame: "#bank", role: "button", name: "Try again" },
      { type: "text", value: "Card accepted", not: true },
    ],
  });
  const isPrint = () => page.evaluate('matchMedia("print").matches');
  expect(await isPrint()).toBe(true);
  await page.reload();
  await page.frameLocator("#bank").getByRole("button").click();
  expect(await isPrint()).toBe(true);
});

test.describe(() => {
  const { defaultBrowserType, ...phone } = devices["Pixel 7"];
  test.use({ ...phone, colorScheme: "dark", locale: "de-CH", timezoneId: "Asia/Tokyo", geolocation: { latitude: 47, longitude: 8 }, permissions: ["geolocation"] });

  test("leaves the page as it was", async ({ page, context }) => {
    await page.route("**/stock", (route) => route.fulfill({ body: "routed" }));
    await page.setExtraHTTPHeaders({ "x-kept": "yes" });
    await page.clock.install({ time: new Date("2031-03-01T09:00:00Z") });
    await page.goto("/order.html");
    await page.clock.pauseAt(new Date("2031-03-01T10:00:00Z"));
    await page.emulateMedia({ media: "print", reducedMotion: "reduce" });
    await page.getByLabel("Note").focus();
    await page.evaluate(() => {
      document.activeElement.setSelectionRange(2, 7);
      list.scrollTop = 30;
      scrollTo(0, 40);
      window.heard = [];
      for (const type of ["resize", "blur", "visibilitychange", "online"]) addEventListener(type, () => heard.push(type), true);
      matchMedia("(pointer: coarse)").onchange = () => heard.push("pointer");
      new MutationObserver(() => heard.push("mutation")).observe(document, { subtree: true, childList: true, attributes: true });
    });
    await context.setOffline(true);
    const state = () =>
      page.evaluate(async () => ({
        heard: window.heard,
        scroll: [scrollY, list.scrollTop],
        focus: [document.hasFocus(), document.activeElement.tagName, document.activeElement.selectionStart, document.activeElement.selectionEnd],
        device: [innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints, navigator.userAgent],
        media: ["print", "(prefers-color-scheme: dark)", "(prefers-reduced-motion)", "(pointer: coarse)"].map((query) => matchMedia(query).matches),
        place: [navigator.language, new Intl.DateTimeFormat().resolvedOptions(), Date.now()],
        latitude: await new Promise((resolve) => navigator.geolocation.getCurrentPosition((p) => resolve(p.coords.latitude), resolve)),
        network: [navigator.onLine, await fetch("/bank.html").then(() => "reached", () => "offline")],
        marks: [CSS.highlights.size, document.adoptedStyleSheets.length],
      }));
    const before = await state();

    await prove(page, {
      timeoutMs,
      assertions: [
        { type: "text", value: "Thank you" },
        { type: "text", value: "Last item" },
        { type: "text", value: "Printed copy" },
        { type: "state", label: "Note", is: "focused" },
      ],
    });

    expect(await state()).toEqual(before);
    // A new worker must not wait for a proof that has ended, and a new document is offline too.
    const worker = () => new Promise((resolve) => (new Worker("data:text/javascript,postMessage(7)").onmessage = ({ data }) => resolve(data)));
    expect(await page.evaluate(worker)).toBe(7);
    await page.route("**/order.html", (route) => route.fulfill({ path: "site/order.html" }));
    await page.reload();
    expect(await page.evaluate("navigator.onLine")).toBe(false);
    await context.setOffline(false);
    expect(await page.evaluate(() => fetch("/stock").then((answer) => answer.text()))).toBe("routed");
    page.once("dialog", (dialog) => dialog.accept("Ada"));
    expect(await page.evaluate(() => prompt("Name?"))).toBe("Ada");
    await page.getByText("Thank you").tap();
    await expect.poll(state, { timeout: timeoutMs }).toMatchObject({ device: before.device, media: before.media, network: [true, "reached"] });
  });
});
