description: Gitea's API takes no cookies, so its requests have a header.
steps:
  - action: request
    url: /api/v1/user/repos
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    json: {name: "qa-${run:id}", description: Made for one test, auto_init: true, default_branch: main}
