url: /order.html
timeoutMs: 60000
assertions:
  - {type: text, value: Thank you}
  - {type: text, value: "${secret:DOOR_CODE}", not: true}
