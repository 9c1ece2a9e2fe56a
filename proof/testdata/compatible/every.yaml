name: Every type of step and assertion
url: /page.html
viewport: {width: 240, height: 200}
setup:
  - {action: navigate, url: /page.html}
  - {action: reload}
steps:
  - {action: resize, viewport: {width: 260, height: 200}}
  - {action: switchTab, index: 0}
  - {action: waitFor, text: Your order}
  - {action: scroll, to: top}
  - {action: hover, selector: h1}
  - {action: uncheck, label: Gift}
  - {action: check, label: Gift}
  - {action: dblclick, label: Size}
  - {action: fill, label: Size, value: "${env:SIZE}"}
  - {action: press, key: End}
  - {action: select, label: Box, value: Blue}
  - {action: upload, label: Note, files: [page.html]}
  - {action: click, role: link, name: Receipt}
  - {action: screenshot}
  - {action: assert, assertions: [{type: request, method: get, url: pay, status: 200}]}
assertions:
  - {type: text, value: Your order}
  - {type: text, value: "${secret:TOKEN}", not: true}
  - {type: visible, role: link, at: .}
  - {type: selectorVisible, selector: h1}
  - {type: count, selector: input, equals: 3}
  - {type: value, label: Size, value: L}
  - {type: state, label: Gift, is: checked}
  - {type: attribute, role: link, attribute: download, matches: '\.txt$'}
  - {type: style, selector: h1, property: font-size, equals: 16px}
  - {type: aria, snapshot: '- heading "Your order" [level=1]'}
  - {type: url, part: path, equals: /page.html}
  - {type: urlIncludes, value: /page.html}
  - {type: title, equals: Shop}
  - {type: titleIncludes, value: Shop}
  - {type: status, equals: 200}
  - {type: noErrors}
  - {type: cookie, key: paid}
  - {type: storage, key: paid, equals: "1"}
  - {type: download, filename: receipt.txt, size: 4}
  - {type: screenshot, selector: h1, baseline: heading.png}
  - {type: accessibility, selector: h1}
