name: Find a repository by typing its name
url: /explore/repos
session: reporter
steps:
  - {action: type, role: searchbox, value: "${run:id}"}
  - {action: press, key: Enter}
assertions:
  - {type: visible, role: link, name: "qa-${run:id}", exact: true}
  - {type: count, selector: .flex-list > .flex-item, equals: 1}
