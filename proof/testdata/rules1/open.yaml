url: /
viewport: {width: 320, height: 240}
assertions: [{type: text, value: "Payment accepted"}]
