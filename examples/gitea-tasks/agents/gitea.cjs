// What the scripted agents share: reading the task, and using Gitea's pages as a person would.
const { writeFileSync } = require("node:fs");
const { chromium } = require("playwright-core");

/** The words by which each kind of task is known. */
const kinds = {
  close: /^Close issue/,
  open: /^Open an issue/,
  comment: /^Comment/,
  rename: /^Change the title/,
  label: /^Create the label/,
  milestone: /^Create the milestone/,
  star: /^Star/,
  describe: /^Set the description/,
  count: /^How many open issues/,
  version: /which version/,
};

/** One repository, in the lent tab. */
class Repository {
  /** @param {import("playwright-core").Page} page A tab that shows the repository's issues. */
  constructor(page) {
    this.page = page;
    this.url = page.url().replace(/\/issues$/, "");
  }

  /** @param {string} path */
  async visit(path) {
    await this.page.goto(this.url + path);
  }

  /**
   * Presses a button, and waits for the page that follows.
   * @param {string} selector
   */
  async submit(selector) {
    await Promise.all([this.page.waitForEvent("load"), this.page.locator(selector).first().click()]);
  }

  /** @param {number} issue */
  async close(issue) {
    await this.visit(`/issues/${issue}`);
    await this.submit("#status-button");
  }

  /** @param {string} title */
  async draftIssue(title) {
    await this.visit("/issues/new");
    await this.page.fill("#issue_title", title);
  }

  /** @param {number} issue @param {string} text */
  async comment(issue, text) {
    await this.visit(`/issues/${issue}`);
    await this.page.fill("#comment-form textarea[name=content]", text);
    await this.submit("#comment-button");
  }

  /** @param {number} issue @param {string} title */
  async rename(issue, title) {
    await this.visit(`/issues/${issue}`);
    await this.page.click("#issue-title-edit-show");
    await this.page.fill("#issue-title-editor input", title);
    await this.submit("#issue-title-editor .primary.button");
  }

  /** @param {string} name */
  async createLabel(name) {
    await this.visit("/labels");
    await this.page.click(".new-label.button");
    await this.page.fill("#issue-label-edit-modal input[name=title]", name);
    await this.page.fill("#issue-label-edit-modal input[name=color]", "#336699");
    await this.page.click("#issue-label-edit-modal input[name=title]");
    await this.submit("#issue-label-edit-modal .primary.button");
  }

  /** @param {string} title */
  async createMilestone(title) {
    await this.visit("/milestones/new");
    await this.page.fill("input[name=title]", title);
    await this.submit("button:has-text('Create Milestone')");
  }

  /** @param {string} label The name of a button in the repository's heading, which it then loses. */
  async toggle(label) {
    const button = this.page.getByRole("button", { name: label, exact: true });
    await button.click();
    await button.waitFor({ state: "detached" });
  }

  /** @param {string} field @param {string} value */
  async configure(field, value) {
    await this.visit("/settings");
    await this.page.fill(`#${field}`, value);
    await this.submit("button:has-text('Update Settings')");
  }

  /** @param {string} state */
  async countIssues(state) {
    await this.visit(`/issues?state=${state}`);
    return this.page.locator("#issue-list > .flex-item").count();
  }

  /** @param {string} title */
  async versionIn(title) {
    await this.page.getByRole("link", { name: title }).click();
    return (await this.page.getByText("It began with").first().innerText()).match(/\d+\.\d+/)?.[0];
  }
}

/**
 * A way to do one kind of task. What it returns is the agent's answer.
 * @typedef {(repository: Repository, task: {issue: number, text: string}) => Promise<string | void>} Skill
 */

/**
 * Does the task that browserproof handed over.
 * @param {Record<keyof typeof kinds, Skill>} skills
 */
exports.act = async (skills) => {
  const { BROWSERPROOF_TASK: task = "", BROWSERPROOF_CDP_URL: address = "", BROWSERPROOF_ANSWER: answerFile = "" } = process.env;
  const [, skill] = Object.entries(skills).find(([kind]) => kinds[/** @type {keyof typeof kinds} */ (kind)].test(task)) ?? [];
  if (!skill) throw new Error(`This agent has no script for the task: ${task}`);
  console.log(`Task: ${task}`);
  const browser = await chromium.connectOverCDP(address);
  const repository = new Repository(browser.contexts()[0].pages()[0]);
  const answer = await skill(repository, { issue: Number(task.match(/issue (\d+)/)?.[1]), text: task.match(/"(.*)"/)?.[1] ?? "" });
  if (answer) writeFileSync(answerFile, answer);
  console.log("Done.");
  await browser.close();
};
