import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { makeLarge } from './large-project.ts';
import { execute, limitRow, type Row, race, ratioRow } from './measure.ts';

const MODULES = 500;
const DECISIONS = 50;

/** Beside the 10,000 files: modules that import each other, decision records, notes and a commit for each decision. */
function addRelations(scratch: Scratch): void {
  const yesterday = new Date(Date.now() - 86_400_000);
  for (let at = 0; at < MODULES; at++) {
    const parent = Math.floor(at / 8);
    const name = `lib/step${at}.js`;
    scratch.write({
      [name]: `import { step${parent} } from './step${parent}.js';\nexport const step${at} = () => step${parent}();\n`,
    });
    utimesSync(scratch.path(name), yesterday, yesterday);
  }
  makeLarge(scratch);
  for (let at = 0; at < DECISIONS; at++) {
    scratch.write({
      [`docs/adr/${at}-step.md`]: `# Cache a step\n\nWe cache what \`step${at % 5}\` returns. See ADR-${at + 1}.\n`,
      [`.agent/memory/${at}.md`]: `step${at % 5} in lib/step${at % 5}.js is slow.\n`,
    });
    scratch.git('add', 'docs');
    scratch.git('-c', 'gc.auto=0', 'commit', '-qm', `Decide on step${at % 5}`);
  }
}

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch();
  try {
    addRelations(scratch);
    const run = (...argv: string[]) => execute(argv, { cwd: scratch.root, env: scratch.env });
    const json = (...args: string[]) => JSON.parse(run(process.execPath, CLI, ...args, '--json'));
    const dossier = (seed: string) => () => {
      const { truncated, stats } = json('dossier', seed);
      assert.ok(!truncated && stats.rounds === 2 && stats.nodes > 8);
    };
    json('index', 'create');
    const { grep, research, ...dossiers } = await race(5, {
      grep: () => run('git', 'grep', '-lw', 'step1'),
      research: () => assert.notEqual(json('research', 'Why do we cache a step?').findings.length, 0),
      'Dossier at depth 2 on 10,550 indexed files, whole process: a symbol': dossier('step1'),
      'A symbol that 10,000 files define': dossier('number'),
      'A decision record': dossier('ADR-3'),
    });
    return [
      ...Object.entries(dossiers).map(([work, ms]) => limitRow(work, ms, 2000, 'ms')),
      ratioRow('Research with no model on the same project', research, ['one `git grep`', grep]),
    ];
  } finally {
    scratch.remove();
  }
}
