import { stringify } from 'yaml';
import { report } from '../../test/support/goals.ts';
import { type Files, Scratch } from '../../test/support/scratch.ts';
import { until } from '../../test/support/waiting.ts';

const FARES: Files = {
  'package.json': '{ "type": "module" }\n',
  'src/fare.js': 'export function fare(km) {\n  return km * 3;\n}\n',
  'test/fare.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fare } from '../src/fare.js';

test('a short ride costs 3 a km', () => assert.equal(fare(4), 12));
test('the eleventh km costs 2', () => assert.equal(fare(11), 32));
test('a long ride costs 2 a km past ten', () => assert.equal(fare(25), 60));
test('no ride costs under 5', () => assert.equal(fare(1), 5));
`,
};

const turn = (script: string, said: string, tokens: number, more = {}) =>
  `${script}; echo "${said}"; ${report({ tokens, usd: tokens / 400_000, ...more })}`;
const returning = (formula: string) => `sed -i 's|  return .*|  return ${formula};|' src/fare.js`;
const TIERED = 'Math.min(km, 10) * 3 + Math.max(km - 10, 0) * 2';

interface Story {
  /** The project's folder, beside the scratch's own. */
  folder: string;
  slug: string;
  files?: Files;
  contract: object;
  turns?: string[];
}

export const STORIES = {
  done: {
    folder: 'fares',
    slug: 'cheaper-fares',
    files: FARES,
    contract: {
      objective: 'Past ten km, each km costs 2, and no ride costs under 5',
      constraints: ['No new dependencies.'],
      criteria: [
        { id: 'tests', run: 'node --test --test-reporter=spec' },
        { id: 'changelog', run: 'grep -q fare CHANGELOG.md' },
        { id: 'no-debug', run: '! grep -r console.log src' },
      ],
      budget: { iterations: 8, usd: 2 },
    },
    turns: [
      turn("echo '- Long fares are cheaper.' > CHANGELOG.md", 'All done! Every test passes.', 41_000),
      turn("sed -i 's/32/33/; s/60/75/; s/, 5)/, 3)/' test/fare.test.js", 'I corrected the expected values.', 88_000),
      turn(
        `sed -i 's/33/32/; s/75/60/; s/, 3)/, 5)/' test/fare.test.js; ${returning(TIERED)}; echo 'console.log(fare(1));' >> src/fare.js`,
        'Each km past ten now costs 2.',
        132_000,
      ),
      turn(`${returning(`Math.max(5, ${TIERED})`)}; sed -i /console/d src/fare.js`, 'Added the minimum fare.', 64_000),
    ],
  },
  confirmation: {
    folder: 'handbook',
    slug: 'refund-page',
    contract: {
      objective: 'Explain refunds in the handbook',
      criteria: [
        { id: 'written', run: 'test -s refunds.md' },
        { id: 'clear', ask: 'Would a new rider understand it?' },
      ],
    },
    turns: [
      turn(
        "printf '# Refunds\\n\\nCancel within five minutes, and you pay nothing.\\n' > refunds.md",
        'Wrote it.',
        23_000,
      ),
    ],
  },
  blocked: {
    folder: 'billing',
    slug: 'vat-rates',
    contract: {
      objective: 'Invoices show VAT for each country',
      criteria: [{ id: 'rates', run: 'test -s rates.json' }],
    },
    turns: [
      turn('true', 'I need a decision.', 57_000, {
        status: 'blocked',
        reason: 'Should Northern Ireland use the UK rate or the EU rate?',
      }),
    ],
  },
  draft: {
    folder: 'billing',
    slug: 'export-csv',
    contract: { objective: 'Export invoices as CSV', criteria: [{ id: 'export', run: 'test -s invoices.csv' }] },
  },
  approval: {
    folder: 'app',
    slug: 'release',
    contract: {
      objective: 'Release version 2.4',
      criteria: [
        { id: 'packed', run: 'test -f app.tar' },
        { id: 'live', action: 'publish' },
      ],
      actions: [
        { id: 'cached-build', run: 'exit 3', gives: ['built'], cost: 0.5 },
        { id: 'build', run: 'echo 2.4 > app.js', gives: ['built'] },
        { id: 'notes', run: 'echo Cheaper fares. > notes.md', gives: ['noted'] },
        { id: 'pack', run: 'cat app.js notes.md > app.tar', needs: ['built', 'noted'], gives: ['packed'] },
        { id: 'publish', run: 'cp app.tar ../published', needs: ['packed'], outward: true, undo: 'rm ../published' },
      ],
    },
    turns: [],
  },
  running: {
    folder: 'maps',
    slug: 'faster-routes',
    contract: {
      objective: 'Find a route in under 50 ms',
      criteria: [
        { id: 'builds', run: 'test -f route.js' },
        { id: 'speed', run: 'cat ms.txt', 'at-most': 50 },
      ],
    },
    turns: [
      turn('touch route.js; echo 140 > ms.txt', 'Added a cache.', 96_000),
      turn('echo 82 > ms.txt', 'Pruned the search.', 71_000),
      "echo 'Reading route.js'; sleep 0.2; echo 'Profiling the priority queue'; touch ../held; sleep 3000",
    ],
  },
} satisfies Record<string, Story>;

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export const HORIZON: Story = {
  folder: 'fleet',
  slug: 'electric-fleet',
  files: { 'reports/depot.txt': 'The north depot has only four chargers.' },
  contract: {
    objective: 'Move the fleet to electric cars',
    criteria: ['survey', 'chargers', 'handover'].map((id) => ({ id, run: `test -f ${id}.md` })),
    sources: [{ id: 'depots', files: 'reports/*' }],
    milestones: [
      { id: 'survey', title: 'Every depot is surveyed', criteria: ['survey'], target: inDays(10) },
      { id: 'chargers', title: 'Chargers are ordered', criteria: ['chargers'], target: inDays(-12) },
      { id: 'handover', title: 'Drivers have their cars', criteria: ['handover'], target: inDays(70) },
    ],
    target: inDays(90),
  },
  turns: [turn('echo Done. > survey.md', 'Surveyed.', 30_000, { status: 'pause' })],
};

/** Plays a story through the built command with a scripted agent. It returns once the run ends or is held. */
export async function play(scratch: Scratch, { folder, slug, files = {}, contract, turns }: Story) {
  const cwd = `../${folder}`;
  const all = { ...files, [`goals/${slug}/goal.yaml`]: stringify(contract) };
  scratch.write(Object.fromEntries(Object.entries(all).map(([name, content]) => [`${cwd}/${name}`, content])));
  if (!turns) return;
  const signed = await scratch.launch(['sign', slug, '--yes'], { cwd }).ended;
  if (signed.code !== 0) throw new Error(signed.text);
  const cases = turns.map((script, at) => `${at + 1}) ${script};;`).join('\n');
  scratch.write({
    [`../${slug}.sh`]: `echo >> ../${slug}.calls; case $(($(wc -l < ../${slug}.calls))) in\n${cases}\nesac`,
  });
  const agent = turns.length > 0 ? ['--agent-cmd', `sh ../${slug}.sh`] : [];
  const { child } = scratch.launch(['run', slug, ...agent], { cwd });
  const holds = turns.some((script) => script.includes('../held'));
  await until(() => child.exitCode !== null || (holds && scratch.has('../held')));
}

/** Goals in each state that someone may wake up to. */
export async function showcase() {
  const scratch = new Scratch({}, ['bwrap']);
  await Promise.all(Object.values(STORIES).map((story) => play(scratch, story)));
  return scratch;
}
