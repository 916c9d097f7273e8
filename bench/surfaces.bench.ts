import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { storeResult } from '../src/tools/results/store.ts';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { startUi } from '../test-browser/support/browser.ts';
import { makeLarge } from './large-project.ts';
import { formatMs, type Row, race } from './measure.ts';
import { commandSteps } from './surfaces/commands.ts';
import { hookSteps } from './surfaces/hooks.ts';
import { pageSteps } from './surfaces/pages.ts';
import { LONG, WORD } from './surfaces/step.ts';
import { toolSteps } from './surfaces/tools.ts';

const ROUNDS = 3;
const RED = { id: 'red', run: 'exit 1' };

async function timesIn(scratch: Scratch, iterations: number): Promise<Record<string, number>> {
  const { root: cwd, env } = scratch;
  const began = performance.now();
  await scratch.sign({ criteria: [RED], budget: { iterations }, 'stall-after': 1e6 }, LONG);
  const first = ["A project's first `sign`, once", performance.now() - began];
  await scratch.cli('run', '--agent-cmd', 'echo >> work.txt');
  await scratch.sign({ criteria: [RED], sources: [{ id: 'news', run: 'echo news' }] }, 'phased');
  const result = storeResult({ home: env.GOALSEAL_HOME ?? '', env }, 'A line of output.\n'.repeat(10_000)).id;

  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }));
  try {
    const steps = [
      ...commandSteps(scratch, result),
      ...hookSteps(scratch),
      ...toolSteps(client, result),
      ...(await pageSteps((await startUi(scratch)).url)),
    ];
    let round = -1;
    const works = steps.map(({ name, run }, at) => [name ?? `Untimed ${at}`, () => run(round)]);
    const times = await race(ROUNDS, Object.fromEntries(works), () => round++);
    return Object.fromEntries([first, ...steps.flatMap(({ name }) => (name ? [[name, times[name]]] : []))]);
  } finally {
    await client.close();
  }
}

/** Every command, hook, MCP tool and page. BENCH_LARGE names a real project to copy; without it, one is generated. */
export default async function measure(): Promise<Row[]> {
  const files = { 'flags.js': `// How to ${WORD} flags.\nfunction ${WORD}() {}\n` };
  const [small, large] = [new Scratch(files, ['bwrap']), new Scratch(files, ['bwrap'])];
  try {
    small.git('init');
    small.git('add', '.');
    small.git('commit', '-qm', 'Start');
    const few = await timesIn(small, 10);
    makeLarge(large, process.env.BENCH_LARGE);
    return Object.entries(await timesIn(large, 100)).map(([work, ms]) => {
      const other = few[work] ?? Number.NaN;
      const ratio = `${(ms / other).toFixed(1)}x`;
      return { work, measured: formatMs(ms), against: `small: ${formatMs(other)}`, ratio, target: '', met: null };
    });
  } finally {
    small.remove();
    large.remove();
  }
}
