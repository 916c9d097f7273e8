objective: Write report.md for the town council, on whether the night bus should keep running.
constraints: [One page. Draw only on the declared sources.]
sources:
  - { id: riders, files: data/riders.csv }
  - { id: budget, url: "http://127.0.0.1:8471/budget" }
criteria:
  - { id: written, file: report.md, contains: "## Recommendation" }
  - { id: sourced, rubric: Each figure names its source. }
  - { id: accepted, ask: Would you hand this to the council? }
scope: [report.md]
