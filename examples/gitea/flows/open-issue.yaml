description: Adds an issue, keeps its number as "issue", and goes to its page.
params: [title]
steps:
  - action: request
    url: /api/v1/repos/owner/qa-${run:id}/issues
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    json: {title: "${param:title}"}
    as: issue
    path: $.number
  - {action: navigate, url: "/owner/qa-${run:id}/issues/${var:issue}"}
