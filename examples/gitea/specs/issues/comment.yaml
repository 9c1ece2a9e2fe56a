name: Comment on an issue
steps:
  - {action: use, flow: ../../flows/open-issue.yaml, with: {title: The spout drips}}
  - {action: fill, selector: "#comment-form textarea", value: It is mended in the next batch.}
  - {action: click, role: button, name: Comment, exact: true}
assertions:
  - {type: text, selector: .render-content, value: It is mended in the next batch.}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/issues/${var:issue}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.comments
    equals: 1
