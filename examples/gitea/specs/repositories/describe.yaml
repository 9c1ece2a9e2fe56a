name: Change a repository's description
steps:
  - {action: navigate, url: "/owner/qa-${run:id}/settings"}
  - {action: fill, label: Description, value: Teapots and cups}
  - {action: click, role: button, name: Update Settings, nth: 0}
assertions:
  - {type: text, value: The repository settings have been updated}
  - {type: text, value: Teapots and cups, at: "/owner/qa-${run:id}"}
