name: Close an issue on a phone
tags: [phone]
device: Pixel 7
steps:
  - {action: use, flow: ../../flows/open-issue.yaml, with: {title: The box is dented}}
  - {action: tap, role: button, name: Close Issue}
assertions:
  - {type: text, selector: .issue-state-label, value: Closed}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/issues/${var:issue}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.state
    equals: closed
