name: Create a repository
tags: [smoke]
url: /repo/create
setup: null
steps:
  - {action: fill, label: Repository Name, value: "qa-${run:id}"}
  - {action: click, role: button, name: Create Repository}
assertions:
  - {type: text, value: Quick Guide}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $.empty
    equals: true
