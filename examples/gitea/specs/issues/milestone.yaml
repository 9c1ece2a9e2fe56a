name: Add a milestone
steps:
  - {action: navigate, url: "/owner/qa-${run:id}/milestones/new"}
  - {action: fill, selector: "input[name=title]", value: Spring fair}
  - {action: click, role: button, name: Create Milestone}
assertions:
  - {type: visible, role: link, name: Spring fair}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/milestones
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: "$[?@.title=='Spring fair'].state"
    equals: open
