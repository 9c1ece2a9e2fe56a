task: Set the description of the repository ${run:id} to "Where we track bugs".
url: /
assertions:
  - type: api
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    path: $.description
    equals: Where we track bugs
