# With 1-series-goal.yaml, every key of format 1. Keys are in alphabetical order, which is not the schema's.
$schema: goal.schema.json
actions:
  - { cost: 2, gives: [built], id: build, removes: [sent], run: make, timeout: 1m }
  - { id: write, needs: [built], task: Write the note. }
  - { gives: [sent], id: send, outward: true, rollback: Apologise., run: ./send, undo: ./recall }
after: [earlier]
assumptions: [The unit stays.]
budget: { actions: 9, iterations: 8, outward: 2, time: 1h30m, tokens: 200000, usd: 1.5 }
constraints: [No new dependencies.]
criteria:
  - { id: tests, junit: reports/*.xml, new-tests: true, run: npm test, timeout: 90s }
  - { at-least: 1, at-most: 50000, id: size, match: 'size (\d+)', run: npm run size }
  - { holdout: ../held-out, id: hidden, run: node --test holdout }
  - { id: moved, replaces: npx jest, run: npx vitest run }
  - { ask: Is it clear?, id: clear }
  - { contains: [Fares, km], file: NOTE.md, fresh: true, id: note }
  - { contains: ok, id: live, url: "https://example.com/health" }
  - { id: good, rubric: It reads well. }
  - { action: send, id: told }
critic: true
editable: [test/snapshots/**]
flaky: [a slow test]
gate: always
idle-after: 7 days
max-regressions: 4
milestones:
  - { criteria: [tests], goals: [earlier], id: first, target: 2030-03-01, title: Tests pass }
model-keys: [OPENAI_API_KEY]
notify: { run: ./notify }
objective: Past ten km, each km costs 2 €.
phases:
  act: { agent: claude, model: large }
  decide: { command: ./decide }
  observe: {}
  orient: { agent: codex }
  review: { model: small }
  risk: {}
protect: [fixtures/**]
sandbox: false
scope: [src/**, "!src/vendor/**"]
sources:
  - { id: output, run: ./status, screen: false, timeout: 5s }
  - { files: docs/**, id: docs, limit: 20 }
  - { git: main, id: commits }
  - { allow: [wiki.internal], id: page, url: "https://example.com/news" }
  - { id: hits, search: ferry fares }
  - { feed: feed.xml, id: entries }
  - { id: mail, mailbox: inbox }
  - { ask: What matters most?, id: focus }
spec: true
stall-after: 5
target: 2030-06-30
track: { files: [docs/api.md], goals: [earlier] }
writable: [~/.cache/tool]
