import { CLI, type Scratch } from '../../test/support/scratch.ts';
import { execute } from '../measure.ts';
import { LONG, type Step, TASK, WORD } from './step.ts';

const RED = { id: 'red', run: 'exit 1' };
const AGENT = '--agent-cmd "echo >> work.txt"';

const GOALS = {
  cycle: { criteria: [RED], sources: [{ id: 'news', run: 'echo news' }] },
  gate: {
    criteria: [RED],
    // It ends the runner, so that nobody knows whether it happened.
    actions: [{ id: 'ship', run: 'kill -9 $PPID', gives: ['red'], outward: true, undo: 'true' }],
  },
  series: { criteria: [RED], every: '1h', expires: '1 day', 'stall-after': 1 },
  horizon: { criteria: [RED], target: '2100-01-01', milestones: [{ id: 'first', criteria: ['red'] }] },
  branch: { criteria: [{ id: 'made', run: 'test -f branch-#' }] },
};

/** The words that go into a row's name, beside the command. */
const NAMING = /^(?:check-in|check-out|status|search|create|scan|set|--once|--worktree|--list)$/;

/** Each line with its exit code. `#` is the round, and a line in brackets is not timed. */
const LINES: [string, (number | null)?][] = [
  ['(sign branch-#)'],
  ['run branch-# --worktree --agent-cmd "touch branch-#"'],
  ['integrate'],

  [`status ${LONG}`],
  ['list'],
  [`trace ${LONG}`],
  [`export-trace ${LONG} --all`],
  [`brief ${LONG}`],
  [`trail ${LONG}`],
  [`plan ${LONG}`],
  [`diff ${LONG}`],
  [`report ${LONG}`],
  [`check ${LONG}`, 1],

  ['start "Make the file" --name start-# --check "test -f start-#" --agent-cmd "touch start-#"'],
  ['verify start-#'],
  ['draft "Write down the fares of round #" --template general --answer "check=exit 1"'],
  ['new new-# --objective "Make it so" --check "exit 1"'],
  ['sign new-#'],
  [`run new-# --once ${AGENT}`, 4],
  ['pause new-#'],
  ['rewind new-#'],
  ['stop new-#'],
  ['cancel new-#'],

  ['(sign cycle-#)'],
  ['observe cycle-#'],
  ['orient cycle-#'],
  ['decide cycle-#'],
  [`act cycle-# ${AGENT}`],
  ['review cycle-#'],
  ['close cycle-#'],

  ['(sign gate-#)'],
  ['(run gate-#)', 3],
  ['reject gate-#'],
  ['resume gate-#', 3],
  ['approve gate-#'],
  ['(run gate-#)', null],
  ['settle gate-# --did-not-happen'],
  ['grant gate-# --action ship'],
  ['revoke gate-#'],
  ['(cancel gate-#)'],

  ['(sign series-#)'],
  [`(run series-# ${AGENT})`, 4],
  ['skip series-#'],
  ['tick'],
  ['(cancel series-#)'],

  ['(sign horizon-#)'],
  ['horizon check-in horizon-#'],
  ['horizon check-out horizon-# --done Some --next More'],
  ['horizon status horizon-#'],

  [`research "How does it ${WORD} flags in round #?" --no-agent`],
  ['synthesize --no-agent'],
  [`dossier ${WORD}`],
  ['guard scan "Nothing to see"'],
  ['solve ../task.json'],

  [`steps set One Two --goal ${LONG}`],
  ['memory create note-#.md "Round each fare up."'],
  ['memory search fare'],
  [`index search ${WORD}`],
  ['restore RESULT'],
  ['undo --list'],
  ['gc'],

  ['create-goal "Keep at it" --name session-#'],
  ['set-goal session-#'],
  ['(set-goal --clear)'],
  ['status-line'],
  ['setup codex'],
  ['(setup --remove)'],
  ['doctor'],
  ['completion bash'],
  ['demo'],
];

export function commandSteps(scratch: Scratch, result: string): Step[] {
  const { root: cwd, env } = scratch;
  scratch.write({ '../task.json': JSON.stringify(TASK) });
  const filled = (text: string, round: number) => text.replaceAll('#', String(round)).replace('RESULT', result);
  const prepare = (round: number) => {
    for (const [name, keys] of Object.entries(GOALS)) {
      const file = filled(JSON.stringify({ objective: 'Make it so.', ...keys }), round);
      scratch.write({ [`goals/${name}-${round}/goal.yaml`]: file });
    }
    scratch.git('add', '.');
    scratch.git('-c', 'gc.auto=0', 'commit', '-qm', `Round ${round}`);
  };
  const steps = LINES.map(([line, code = 0]): Step => {
    const words = (line.replace(/^\(|\)$/g, '').match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''));
    const kept = words.filter((word, at) => at === 0 || NAMING.test(word));
    return {
      name: line.startsWith('(') ? undefined : `\`${kept.join(' ')}\``,
      run: (round) => {
        const args = words.map((word) => filled(word, round));
        const yes = /^(?:status|list)/.test(line) ? [] : ['--yes'];
        execute([process.execPath, CLI, ...args, ...yes], { cwd, env, code });
      },
    };
  });
  const floor = { name: '`node -e 0`', run: () => execute([process.execPath, '-e', '0'], { env }) };
  return [{ run: prepare }, floor, ...steps];
}
