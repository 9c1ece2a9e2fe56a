steps:
  - action: request
    method: DELETE
    url: /api/v1/repos/owner/qa-${run:id}
    headers: {Authorization: "${secret:OWNER_AUTHORIZATION}"}
