name: The reporter reports, the owner closes, and the reporter sees it
tags: [slow]
session: reporter
steps:
  - {action: use, flow: ../../flows/report-issue.yaml, with: {title: The handle is hot}}
  - {action: switchSession, session: owner}
  - {action: navigate, url: "/owner/qa-${run:id}/issues/${var:issue}"}
  - {action: click, role: button, name: Close Issue}
  - {action: waitFor, text: closed this issue}
  - {action: switchSession, session: reporter}
  - {action: reload}
assertions:
  - {type: text, selector: .issue-state-label, value: Closed}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/issues/${var:issue}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.state
    equals: closed
