task: How many open issues does the repository ${run:id} have?
tags: [quick]
url: /
assertions:
  - {type: answer, number: {equals: 2}}
