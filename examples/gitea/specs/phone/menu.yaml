name: The menu opens on a phone
tags: [phone]
device: Pixel 7
setup: null
teardown: null
steps:
  - {action: tap, selector: "#navbar-expand-toggle"}
  - {action: tap, role: link, name: Explore, exact: true}
assertions:
  - {type: url, part: path, equals: /explore/repos}
  - {type: state, role: searchbox, is: clickable}
