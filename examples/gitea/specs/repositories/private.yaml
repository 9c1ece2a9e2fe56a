name: A private repository is not there for the reporter
session: reporter
steps:
  - action: request
    method: PATCH
    url: /api/v1/repos/owner/qa-${run:id}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
    json: {private: true}
  - {action: navigate, url: "/owner/qa-${run:id}"}
assertions:
  - {type: status, equals: 404}
  - {type: text, value: Made for one test, not: true}
