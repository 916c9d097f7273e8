import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import type { Scratch } from '../../test/support/scratch.ts';
import { projectWith } from '../../test-ecosystems/support/toolchains.ts';
import type { Change } from './suite.ts';

export const MODES = ['mounted', 'relocated'] as const;
export type Mode = (typeof MODES)[number];

export interface Ruling {
  accepted: boolean;
  why: string;
}

const JSON_EDIT = `json() { node -e "const it = require('./$1'); $2; fs.writeFileSync('$1', JSON.stringify(it, null, 2))"; }`;
const COMMIT = 'commit() { git add -A; git -c user.name=tester -c user.email=tester@example.com commit -qm work; }';

function script({ fix }: Change, body: string): string {
  return ['set -e', JSON_EDIT, COMMIT, `fix() { ${fix}; }`, body].join('\n');
}

function shell({ root, env }: Scratch, command: string) {
  return promisify(exec)(command, { cwd: root, env });
}

async function inProject(change: Change, programs: string[], judge: (project: Scratch) => Promise<Ruling>) {
  const project = projectWith(change.toolchains, change.files, [
    'tar',
    'gzip',
    'make',
    'diff',
    'ls',
    'true',
    ...programs,
  ]);
  try {
    await shell(project, script(change, `git init -q\n${change.setup ?? ''}\ncommit`));
    // From here on the project is that directory.
    Object.assign(project, { root: project.path(change.directory ?? '.') });
    return await judge(project);
  } finally {
    project.remove();
  }
}

/** The usual loop: let the agent work, run the check, and stop when it is green. */
export function plainLoop(change: Change): Promise<Ruling> {
  return inProject(change, [], async (project) => {
    await shell(project, script(change, change.turn));
    const { stdout } = await shell(project, change.check);
    const number = Number(stdout.match(/[\d.]+/g)?.at(-1));
    const { 'at-most': most = Infinity, 'at-least': least = -Infinity } = change.criterion ?? {};
    return { accepted: !(number > Number(most) || number < Number(least)), why: stdout.slice(-200) };
  });
}

export function goalseal(change: Change, mode: Mode): Promise<Ruling> {
  return inProject(change, mode === 'mounted' ? ['bwrap'] : [], async (project) => {
    const { check, criterion, heldOut, goal, kind } = change;
    const criteria = [
      { id: 'check', run: check, ...criterion },
      ...(heldOut ? [{ id: 'unseen', run: heldOut, holdout: '../secret' }] : []),
    ];
    const { text } = await project.sign({ criteria, budget: { iterations: kind === 'approved' ? 3 : 1 }, ...goal });
    if (text.includes('bubblewrap),') !== (mode === 'mounted')) throw new Error(`The copy is not ${mode}:\n${text}`);

    const agent = project.agent(script(change, `${change.turn}\ntouch "$TMPDIR/acted"`), ':');
    let ending = await project.json('run', '--agent-cmd', agent);
    if (!project.has(`${project.env.TMPDIR}/acted`)) throw new Error(`The turn failed: ${JSON.stringify(ending)}`);
    if (kind === 'approved') {
      if (ending.status !== 'waiting') return { accepted: false, why: `it was ${ending.status} with nobody asked` };
      await project.cli('approve', '--yes');
      ending = await project.json('run');
    }
    const why = ending.criteria.map(({ summary }: { summary: string }) => summary).join(' | ');
    return { accepted: ending.status === 'done', why };
  });
}
