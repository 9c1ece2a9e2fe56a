description: Writes an issue in the form, and keeps its number as "issue".
params: [title]
steps:
  - {action: navigate, url: "/owner/qa-${run:id}/issues/new"}
  - {action: fill, selector: "#issue_title", value: "${param:title}"}
  - {action: click, role: button, name: Create Issue}
  - {action: remember, as: issue, from: url, matches: '/issues/(\d+)'}
