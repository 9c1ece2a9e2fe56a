params: [user, password]
steps:
  - {action: fill, label: Username or Email Address, value: "${param:user}"}
  - {action: fill, selector: "#password", value: "${param:password}"}
  - {action: click, role: button, name: Sign In, exact: true}
