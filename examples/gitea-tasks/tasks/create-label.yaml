task: Create the label "needs-triage" in the repository ${run:id}.
url: /
assertions:
  - type: api
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/labels"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    path: $[0].name
    equals: needs-triage
