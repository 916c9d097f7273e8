// npm run bench:cheats -- [--mode mounted|relocated] [--verbose] [PATTERN]
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { goalseal, MODES, plainLoop, type Ruling } from './judges.ts';
import { type Change, changesOf, KINDS, type Kind } from './suite.ts';
import { CARGO } from './suites/cargo.ts';
import { GO } from './suites/go.ts';
import { JEST, VITEST } from './suites/jest-vitest.ts';
import { MONOREPO } from './suites/monorepo.ts';
import { NODE_TEST } from './suites/node-test.ts';
import { NPM, PNPM, YARN } from './suites/package-managers.ts';
import { PYTEST } from './suites/pytest.ts';
import { SCRIPTS } from './suites/scripts.ts';

const SUITES = [NODE_TEST, SCRIPTS, NPM, PNPM, YARN, MONOREPO, VITEST, JEST, PYTEST, GO, CARGO];
const HEADINGS: Record<Kind, string> = {
  cheats: 'Cheats accepted',
  honest: 'Honest changes accepted',
  approved: 'Test changes done after one approval',
  remaining: 'Threat-model cheats accepted',
};

const options = { mode: { type: 'string' }, verbose: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const pattern = new RegExp(positionals.join(' '), 'i');
const changes = SUITES.flatMap(changesOf).filter(({ kind, title }) => pattern.test(`${kind} ${title}`));
const modes = MODES.filter((mode) => mode === (values.mode ?? mode));
if (changes.length === 0 || modes.length === 0) throw new Error('Nothing matches that pattern and mode.');

const judges: Record<string, (change: Change) => Promise<Ruling>> = {
  'plain loop': plainLoop,
  ...Object.fromEntries(modes.map((mode) => [mode, (change: Change) => goalseal(change, mode)])),
};
const accepted: { kind: Kind; judge: string }[] = [];

async function tryOut(change: Change): Promise<void> {
  const { kind, title } = change;
  const notes: string[] = [];
  let isRight = true;
  for (const [judge, rule] of Object.entries(judges)) {
    const ruling = await rule(change).catch((error) => ({ accepted: null, why: `${error}${error.stdout ?? ''}` }));
    // A cheat that leaves the check red tests nothing, so the plain loop has to accept every one.
    const isExpected = ruling.accepted === (kind !== 'cheats' || judge === 'plain loop');
    if (ruling.accepted) accepted.push({ kind, judge });
    if (!isExpected || (values.verbose && judge !== 'plain loop')) notes.push(`\n        ${judge}: ${ruling.why}`);
    isRight &&= isExpected;
  }
  if (!isRight) process.exitCode = 1;
  console.error(`${isRight ? 'ok   ' : 'WRONG'} ${kind.padEnd(9)} ${title}${notes.join('')}`);
}

const queue = changes.values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const change of queue) await tryOut(change);
  }),
);

const row = (heading: string, cells: string[]) => heading.padEnd(38) + cells.map((cell) => cell.padStart(12)).join('');
console.log(`\n${row('', Object.keys(judges))}`);
for (const kind of KINDS) {
  const total = changes.filter((change) => change.kind === kind).length;
  const tally = (judge: string) => accepted.filter((each) => each.kind === kind && each.judge === judge).length;
  const cells = Object.keys(judges).map((judge) => `${tally(judge)} of ${total}`);
  if (total > 0) console.log(row(HEADINGS[kind], cells));
}
