# Ten tasks for an agent on Gitea. Set GITEA_USER, GITEA_PASSWORD and GITEA_TOKEN; see docs/scores.md.
specs: [tasks]
baseUrl: http://localhost:3000
sessions:
  user:
    url: /user/login
    steps:
      - {action: fill, selector: "#user_name", value: "${env:GITEA_USER}"}
      - {action: fill, selector: "#password", value: "${secret:GITEA_PASSWORD}"}
      - {action: click, role: button, name: Sign In, exact: true}
defaults:
  session: user
  timeoutMs: 20000
  # Each attempt has a repository of its own, so attempts can run side by side.
  setup:
    - {action: use, flow: flows/repository.yaml}
  teardown:
    - action: request
      method: DELETE
      url: "/api/v1/repos/${env:GITEA_USER}/${run:id}"
      headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
environments:
  # --env keep leaves each repository as the agent left it.
  keep:
    defaults: {teardown: null}
