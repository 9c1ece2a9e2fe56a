name: Back leads from an issue to the list
steps:
  - {action: use, flow: ../../flows/report-issue.yaml, with: {title: The glaze is cracked}}
  - {action: navigate, url: "/owner/qa-${run:id}/issues"}
  - {action: click, role: link, name: The glaze is cracked}
  - {action: waitFor, url: "/issues/${var:issue}"}
  - {action: back}
assertions:
  - {type: url, part: path, equals: "/owner/qa-${run:id}/issues"}
  - {type: visible, role: link, name: The glaze is cracked}
