// A scripted stand-in for both writer and judge. The first draft names no source, and is sent back.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const briefing = readFileSync(0, 'utf8');
if (process.env.GOALSEAL_PHASE === 'review') {
  const isSourced = readFileSync('report.md', 'utf8').includes('Sources:');
  const reason = isSourced ? '[scripted] The sources are named.' : '[scripted] No source is named.';
  const verdicts = [
    { criterion: 'written', verdict: 'met', reason: 'It is there.', evidence: ['check:written'] },
    { criterion: 'sourced', verdict: isSourced ? 'met' : 'not_met', reason, evidence: ['file:report.md'] },
    { criterion: 'accepted', verdict: 'unverified', reason: 'That is for a person.', evidence: [] },
  ];
  writeFileSync(
    process.env.GOALSEAL_REPORT,
    JSON.stringify({ verdicts, next: isSourced ? 'close' : 'continue', reason }),
  );
} else if (existsSync('report.md')) {
  appendFileSync('report.md', '\nSources: data/riders.csv for the riders, and the transport budget for the cost.\n');
  console.log('[scripted] I named the sources.');
} else {
  const [riders, cost] = [/March,(\d+)/, /costs ([\d,]+)/].map((figure) => briefing.match(figure)?.[1]);
  writeFileSync('report.md', `## Recommendation\n\nKeep it: ${riders} rode in March, at a cost of ${cost}.\n`);
  console.log('[scripted] The report is written.');
}
