objective: Find out why the ticket service is down, write that in triage.md, and bring it back.
sources:
  - { id: log, url: "http://127.0.0.1:8471/log" }
phases:
  orient: {}
criteria:
  - { id: triaged, file: triage.md, contains: ["## Impact", "## Cause"] }
  - { id: healthy, url: "http://127.0.0.1:8471/health" }
actions:
  - id: restart
    run: node restart.mjs http://127.0.0.1:8471
    needs: [triaged]
    gives: [healthy]
    outward: true
    rollback: If it does not come back, sell tickets on board and page the service's owner.
scope: [triage.md]
