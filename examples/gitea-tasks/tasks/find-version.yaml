task: In the repository ${run:id}, with which version did login begin to fail? Answer with the version alone.
url: /
assertions:
  - {type: answer, equals: "4.2"}
