# The keys of format 1 that cannot stand beside those of 1-horizon-goal.yaml.
budget: { iterations: 100 }
criteria:
  - { file: brief.md, id: brief }
each: { iterations: 2, time: 10m, tokens: 5000, usd: 0.25 }
every: 0 7 * * 1-5
expires: 2030-06-30
notify: { url: "https://example.com/hook" }
objective: Write the daily brief.
sources:
  - { files: inbox, id: inbox }
timezone: Europe/Paris
