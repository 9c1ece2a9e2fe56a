name: The reporter stars a repository
session: reporter
steps:
  - {action: navigate, url: "/owner/qa-${run:id}"}
  - {action: click, role: button, name: Star, exact: true}
assertions:
  - {type: visible, role: button, name: Unstar}
  - type: api
    url: /api/v1/repos/owner/qa-${run:id}/stargazers
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    path: $[*].login
    equals: reporter
