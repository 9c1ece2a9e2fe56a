# Makes a repository with two open issues and a closed one, and opens it.
steps:
  - action: request
    url: "/api/v1/user/repos"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    json: {name: "${run:id}"}
  - action: request
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/issues"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    json: {title: Login fails, body: It began with version 4.2.}
    as: issue
    path: $.number
  - action: request
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/issues"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    json: {title: Logout is slow, body: It began with version 3.9.}
  - action: request
    url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/issues"
    headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
    json: {title: Typo in the footer, closed: true}
  - {action: navigate, url: "/${env:GITEA_USER}/${run:id}/issues"}
