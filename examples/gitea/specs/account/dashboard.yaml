name: The owner is signed in
tags: [smoke]
setup: null
teardown: null
assertions:
  - {type: title, contains: owner - Dashboard}
  - {type: visible, role: link, name: Sign In, not: true}
