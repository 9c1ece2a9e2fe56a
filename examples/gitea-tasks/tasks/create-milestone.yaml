task: Create the milestone "Spring release" in the repository ${run:id}.
url: /
assertions:
  - type: anyOf
    assertions:
      - {type: text, value: Spring release, at: "/${env:GITEA_USER}/${run:id}/milestones"}
      - type: api
        url: "/api/v1/repos/${env:GITEA_USER}/${run:id}/milestones"
        headers: {Authorization: "token ${secret:GITEA_TOKEN}"}
        path: $[0].title
        equals: Spring release
