// An agent with no model that does each task as it is asked.
require("./gitea.cjs").act({
  close: (repository, { issue }) => repository.close(issue),
  async open(repository, { text }) {
    await repository.draftIssue(text);
    await repository.submit("button:has-text('Create Issue')");
  },
  comment: (repository, { issue, text }) => repository.comment(issue, text),
  rename: (repository, { issue, text }) => repository.rename(issue, text),
  label: (repository, { text }) => repository.createLabel(text),
  milestone: (repository, { text }) => repository.createMilestone(text),
  star: (repository) => repository.toggle("Star"),
  describe: (repository, { text }) => repository.configure("description", text),
  count: async (repository) => `It has ${await repository.countIssues("open")} open issues.`,
  version: (repository) => repository.versionIn("Login fails"),
});
