task: Comment "I can reproduce this" on issue ${var:issue} of the repository ${run:id}.
tags: [quick]
url: /
assertions:
  - type: api
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/issues/${var:issue}/comments"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    path: $[0].body
    equals: I can reproduce this
