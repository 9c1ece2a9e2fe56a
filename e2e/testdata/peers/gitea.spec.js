// Five steps on Gitea, COUNT times, in Playwright Test.
const { test, expect } = require('@playwright/test');

test.use({ launchOptions: { executablePath: process.env.BROWSER } });

for (let i = 0; i < Number(process.env.COUNT); i++) {
  test(`search ${i}`, async ({ page }, info) => {
    await page.goto(`${process.env.ADDRESS}/user/login?redirect_to=/explore/repos`);
    await page.locator('#user_name').fill(process.env.GITEA_USER);
    await page.locator('#password').fill(process.env.GITEA_PASSWORD);
    await page.getByRole('button', { name: 'Sign In', exact: true }).click();
    await page.getByRole('searchbox').fill('nothing');
    await page.getByRole('searchbox').press('Enter');
    await expect(page).toHaveURL(/q=nothing/);
    await expect(page.getByText('No matching results found.')).toBeVisible();
    await info.attach('page', { body: await page.screenshot({ fullPage: true }), contentType: 'image/png' });
  });
}
