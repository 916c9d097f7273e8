import assert from 'node:assert/strict';
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import which from 'which';
import type { IndexEntry } from '../src/tools/index/entry.ts';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { execute, limitRow, type Row, race, ratioRow } from './measure.ts';

const LANGUAGES = '--languages=TypeScript,JavaScript,Python,Go,Rust,Java,C,C++,C#,Ruby';

/** BENCH_PROJECTS lists folders of source, as PATH does. Each is copied, and left as it is. */
export default async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const folder of (process.env.BENCH_PROJECTS ?? 'node_modules/zod').split(delimiter)) {
    const scratch = new Scratch();
    try {
      cpSync(folder, scratch.root, { recursive: true, filter: (path) => !/^\.(git|agent)$/.test(basename(path)) });
      scratch.git('init');
      rows.push(...(await measureProject(scratch, basename(folder))));
    } finally {
      scratch.remove();
    }
  }
  return rows;
}

async function measureProject(scratch: Scratch, name: string): Promise<Row[]> {
  const run = (...argv: string[]) => execute(argv, { cwd: scratch.root, env: scratch.env });
  const index = (action: string) => JSON.parse(run(process.execPath, CLI, 'index', action, '--json'));
  const code = (index('read') as IndexEntry[]).filter(({ symbols }) => symbols.length > 0);
  const lines = code.reduce((sum, entry) => sum + entry.lines, 0);
  const work = `Cold index of ${name}, ${lines.toLocaleString('en')} lines`;

  const ctags = which.sync('ctags', { nothrow: true });
  const cold = await race(
    5,
    {
      peer: () => ctags && run(ctags, '-R', '--sort=no', LANGUAGES, '-f', scratch.path('../tags')),
      ours: () => index('create'),
    },
    () => rmSync(scratch.path('.agent'), { recursive: true }),
  );
  const edited = code.filter((_, at) => at % Math.floor(code.length / 10) === 0).slice(0, 10);
  const { update } = await race(9, { update: () => assert.equal(index('append').read, 10) }, () => {
    for (const { path } of edited) appendFileSync(scratch.path(path), '\n');
  });
  const compared = ratioRow(work, cold.ours, ['universal-ctags', cold.peer], 1.5);
  return [
    ctags ? compared : { ...compared, against: 'ctags is not installed', ratio: '', met: null },
    limitRow('Its update after ten edits, whole process', update, 300, 'ms'),
  ];
}
