name: A visitor is asked to sign in
tags: [smoke]
url: /user/settings
session: null
setup: null
teardown: null
assertions:
  - {type: url, part: path, equals: /user/login}
  - {type: state, role: button, name: Sign In, exact: true, is: clickable}
