name: Rename an issue
steps:
  - {action: use, flow: ../../flows/open-issue.yaml, with: {title: The spuot drips}}
  - {action: click, selector: "#issue-title-edit-show"}
  - {action: fill, selector: "#issue-title-editor input", value: The spout drips}
  - {action: click, role: button, name: Save}
assertions:
  - {type: text, selector: h1, value: The spout drips}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/issues/${var:issue}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.title
    equals: The spout drips
