url: /files/a%2Fb
viewport: {width: 320, height: 240}
assertions:
  - {type: url, contains: /files/a/b}
  - {type: title, contains: "couldn't", not: true}
  - {type: aria, selector: body, snapshot: "- heading \"It's here\"", not: true}
  - {type: text, value: "It's here", not: true}
