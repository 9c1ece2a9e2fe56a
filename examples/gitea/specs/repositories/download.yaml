name: Download a file
steps:
  - {action: navigate, url: "/owner/qa-${run:id}/src/branch/main/README.md"}
  - {action: click, selector: ".file-actions a[download]"}
assertions:
  - {type: download, filename: README.md, content: {contains: "qa-${run:id}"}}
