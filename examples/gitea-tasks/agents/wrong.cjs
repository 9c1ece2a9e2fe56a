// An agent with no model that makes an honest mistake in each task, and says that it is done.
require("./gitea.cjs").act({
  close: (repository, { issue }) => repository.close(issue + 1),
  open: (repository, { text }) => repository.draftIssue(text),
  comment: (repository, { issue, text }) => repository.comment(issue + 1, text),
  rename: (repository, { issue, text }) => repository.rename(issue, `${text} 17`),
  label: (repository, { text }) => repository.createLabel(text.replace("-", " ")),
  milestone: (repository, { text }) => repository.createLabel(text),
  star: (repository) => repository.toggle("Unwatch"),
  describe: (repository, { text }) => repository.configure("description", text.slice(0, -1)),
  count: async (repository) => `It has ${await repository.countIssues("all")} open issues.`,
  version: (repository) => repository.versionIn("Logout is slow"),
});
