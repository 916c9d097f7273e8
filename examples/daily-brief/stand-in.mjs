// A scripted stand-in for an agent. It lists the signals in its briefing.
import { readFileSync, writeFileSync } from 'node:fs';

const signals = [...readFileSync(0, 'utf8').matchAll(/^\[s\w+\] (.*)\nFrom (\w+)/gm)];
const titles = (isMail) =>
  signals
    .filter(([, , source]) => (source === 'inbox') === isMail)
    .map(([, title]) => `- ${title}`)
    .join('\n') || 'Nothing.';
writeFileSync('brief.md', `## What is new\n\n${titles(false)}\n\n## What needs you\n\n${titles(true)}\n`);
console.log('[scripted] The brief is written.');
