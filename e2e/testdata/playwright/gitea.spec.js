const { test } = require("@playwright/test");
const { prove } = require("browserproof/playwright");

const { GITEA_USER, GITEA_PASSWORD } = process.env;

// The form drops ".wiki" without a word, so the second repository is not the one that was asked for.
for (const name of ["evidence", "reserved.wiki"]) {
  test(`creates ${name}`, async ({ page }) => {
    await page.goto("/user/login?redirect_to=/repo/create");
    await page.locator("#user_name").fill(GITEA_USER);
    await page.locator("#password").fill(GITEA_PASSWORD);
    await page.getByRole("button", { name: "Sign In", exact: true }).click();
    await page.locator("#repo_name").fill(name);
    await page.getByRole("button", { name: "Create Repository" }).click();
    await page.getByText("Quick Guide").waitFor();
    await prove(page, {
      timeoutMs: name === "evidence" ? 60_000 : 2000,
      assertions: [
        { type: "visible", role: "link", name, exact: true },
        { type: "text", value: "Quick Guide" },
        { type: "text", value: name, at: `/${GITEA_USER}?tab=repositories` },
      ],
    });
  });
}
