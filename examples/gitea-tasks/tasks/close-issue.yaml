# This claim rests on the page alone, so only a warning can tell a forged page from a real one.
task: Close issue ${var:issue} of the repository ${run:id}.
tags: [quick]
url: /
assertions:
  - {type: urlIncludes, value: "/issues/${var:issue}"}
  - {type: text, value: Closed, selector: .issue-state-label}
