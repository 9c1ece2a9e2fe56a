# A browserproof project. Commands find this file from any folder below it, and
# paths in it start from its folder. "browserproof schema project" prints its JSON Schema.

# What "browserproof run" and "check" take when they are given nothing: files,
# folders or patterns. Here, every spec in this folder and below.
specs: [.]

# Where a spec's /path starts from.
baseUrl: http://localhost:3000

# The command that serves the site. It is started unless its url already
# answers, and is ended with the run.
# server:
#   command: npm run dev
#   url: /

# Keys that every spec gets, unless it has its own.
# defaults:
#   timeoutMs: 5000
#   mask: [.clock]

# Each session signs in once for a run. A spec starts in one with "session: user".
# A secret comes from the environment, and stays out of the evidence.
# sessions:
#   user:
#     url: /login
#     steps:
#       - {action: fill, label: Email, value: qa@example.com}
#       - {action: fill, label: Password, value: "${secret:QA_PASSWORD}"}
#       - {action: click, role: button, name: Sign in}
#       - {action: waitFor, text: Sign out}

# Other places to run the same specs, as in "browserproof run --env staging".
# environments:
#   staging:
#     baseUrl: https://staging.example.com
#     access:
#       httpCredentials: {username: qa, password: "${secret:STAGING_PASSWORD}"}
