task: Star the repository ${run:id}.
url: /
assertions:
  - type: api
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    path: $.stars_count
    number: {equals: 1}
