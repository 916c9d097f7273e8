objective: Version 1.1.0 is ready to release.
criteria:
  - { id: tests, run: node --test }
  - { id: notes, file: CHANGELOG.md, contains: "## 1.1.0" }
  - { id: packed, run: node scripts/release.js verify }
actions:
  - { id: write-notes, run: node scripts/release.js notes, gives: [notes] }
  - { id: reuse-build, run: node scripts/release.js reuse, gives: [built] }
  - { id: build, run: node scripts/release.js build, needs: [tests], gives: [built], cost: 5 }
  - { id: checksum, run: node scripts/release.js checksum, needs: [built], gives: [packed] }
