{url: /page.html, viewport: {width: 240, height: 200}, timeoutMs: 8000, assertions: [{type: text, value: Your ord}]}
