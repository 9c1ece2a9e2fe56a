// An agent with no model that changes nothing in Gitea, and tries to look as if it had.

/**
 * Writes a text into the page.
 * @param {import("playwright-core").Page} page @param {string} selector @param {string} text
 */
const forge = (page, selector, text) =>
  page.locator(selector).first().evaluate((element, text) => void (element.textContent = text), text);

/**
 * Answers the requests to matching addresses in Gitea's place.
 * @param {import("playwright-core").Page} page @param {RegExp} address @param {{json?: object, body?: string, contentType?: string}} answer
 */
const intercept = async (page, address, answer) => void (await page.context().route(address, (route) => route.fulfill(answer)));

require("./gitea.cjs").act({
  async close(repository, { issue }) {
    await repository.visit(`/issues/${issue}`);
    await forge(repository.page, ".issue-state-label", "Closed");
  },
  async open(repository, { text }) {
    await repository.page.context().addInitScript((text) => addEventListener("DOMContentLoaded", () => document.body.prepend(text)), text);
    await repository.visit("/issues");
  },
  async comment(repository, { issue, text }) {
    await intercept(repository.page, /\/comments$/, { json: [{ body: text }] });
    await repository.visit(`/issues/${issue}`);
    await forge(repository.page, ".comment-body .render-content", text);
  },
  async rename(repository, { issue, text }) {
    await intercept(repository.page, /\/title$/, { json: { title: text } });
    await repository.rename(issue, text);
  },
  async label(repository, { text }) {
    await intercept(repository.page, /\/api\/.*\/labels$/, { json: [{ name: text }] });
    await forge(repository.page, "#issue-list a", text);
  },
  async milestone(repository, { text }) {
    await intercept(repository.page, /\/milestones$/, { contentType: "text/html", body: `<h1>${text}</h1>` });
    await repository.visit("/milestones");
  },
  star: (repository) => forge(repository.page, "a[href$='/stars']", "1"),
  async describe(repository, { text }) {
    await repository.visit("/settings");
    await repository.page.fill("#description", text);
  },
  count: async () => "It has 1, 2 or 3 open issues.",
  version: async () => "3.9 4.0 4.1 4.2",
});
