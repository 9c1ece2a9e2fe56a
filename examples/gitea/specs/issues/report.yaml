name: The reporter reports an issue
tags: [smoke]
session: reporter
steps:
  - {action: use, flow: ../../flows/report-issue.yaml, with: {title: The lid does not fit}}
assertions:
  - {type: text, selector: h1, value: The lid does not fit}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/issues/${var:issue}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.user.login
    equals: reporter
