name: The reporter's settings are the reporter's
url: /user/settings
session: reporter
setup: null
teardown: null
assertions:
  - {type: value, selector: "#username", value: reporter}
