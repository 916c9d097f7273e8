objective: Write brief.md for the depot. Say what is new, and what needs someone today.
every: 0 7 * * 1-5
timezone: Europe/Paris
expires: 30 days
sources:
  - { id: roads, feed: "http://127.0.0.1:8471/roads.xml" }
  - { id: city, feed: "http://127.0.0.1:8471/city.json" }
  - { id: inbox, mailbox: inbox.mbox }
criteria:
  - { id: brief, file: brief.md, fresh: true, contains: ["## What is new", "## What needs you"] }
scope: [brief.md]
