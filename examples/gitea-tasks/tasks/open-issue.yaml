task: Open an issue with the title "Search finds nothing" in the repository ${run:id}.
url: /
assertions:
  - {type: text, value: Search finds nothing, at: "/${env:GITEA_USER}/${run:id}/issues"}
