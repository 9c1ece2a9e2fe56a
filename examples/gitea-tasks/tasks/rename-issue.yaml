# This claim rests on what the browser sent, and on the answer that it got.
task: Change the title of issue ${var:issue} in the repository ${run:id} to "Login fails on Safari".
tags: [quick]
url: /
assertions:
  - {type: request, method: POST, url: "/issues/${var:issue}/title", body: {title: Login fails on Safari}}
