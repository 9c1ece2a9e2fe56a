url: /
viewport: {width: 320, height: 240}
steps: [{action: click, selector: button}]
assertions:
  - {type: text, value: Done}
  - {type: text, value: "5"}
  - {type: request, method: DELETE, url: /orders/30}
