# A suite for Gitea, with two roles and a phone. docs/team-suite.md explains it.
specs: [specs]
baseUrl: http://127.0.0.1:3000
server: {command: ./serve.sh, url: /api/healthz}

defaults:
  url: /
  session: owner
  timeoutMs: 20000
  # Each spec gets a repository of its own, so that specs can run side by side.
  setup:
    - {action: use, flow: flows/add-repository.yaml}
  teardown:
    - {action: use, flow: flows/remove-repository.yaml}

sessions:
  owner:
    url: /user/login
    steps:
      - {action: use, flow: flows/sign-in.yaml, with: {user: owner, password: "${secret:OWNER_PASSWORD}"}}
  reporter:
    url: /user/login
    steps:
      - {action: use, flow: flows/sign-in.yaml, with: {user: reporter, password: "${secret:REPORTER_PASSWORD}"}}
