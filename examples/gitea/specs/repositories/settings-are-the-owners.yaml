name: Only the owner is offered the settings
steps:
  - {action: navigate, url: "/owner/qa-${run:id}"}
  - action: assert
    assertions:
      - {type: visible, selector: ".overflow-menu-items a[href$='/settings']"}
  - {action: switchSession, session: reporter}
  - {action: navigate, url: "/owner/qa-${run:id}"}
assertions:
  - {type: text, value: Made for one test}
  - {type: visible, selector: ".overflow-menu-items a[href$='/settings']", not: true}
