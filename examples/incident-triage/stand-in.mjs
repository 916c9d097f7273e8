// A scripted stand-in for an agent. It orients by citing the log, and then writes that down.
import { readFileSync, writeFileSync } from 'node:fs';

const briefing = readFileSync(0, 'utf8');
const error = briefing.match(/error: (.*)/)?.[1];
if (process.env.GOALSEAL_PHASE === 'orient') {
  const signal = briefing.match(/^\[(s\w+)\]/m)?.[1];
  const claims = [
    { text: 'The service does not answer.', cites: ['check:healthy'] },
    ...(signal ? [{ text: `The log says that ${error}.`, cites: [signal] }] : []),
  ];
  writeFileSync(process.env.GOALSEAL_REPORT, JSON.stringify({ summary: '[scripted] The service is down.', claims }));
} else {
  writeFileSync('triage.md', `## Impact\n\nNo ticket can be sold.\n\n## Cause\n\nThe log says that ${error}.\n`);
  console.log('[scripted] The triage is written.');
}
