name: A visitor can read the home page
tags: [phone]
session: null
matrix: {device: [Desktop Chrome, Pixel 7]}
setup: null
teardown: null
assertions:
  - {type: text, value: "A painless, self-hosted Git service"}
