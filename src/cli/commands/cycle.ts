import type { Phase } from '../../goal/state/cycle.ts';
import { plain } from '../../goal/text.ts';
import { run } from '../../operations/running/run.ts';
import { cronLine, type Tick, tick } from '../../operations/running/tick.ts';
import { close } from '../../operations/steering/close.ts';
import { skip } from '../../operations/steering/skip.ts';
import { project } from '../caller.ts';
import type { AgentFlags } from '../syntax/options.ts';
import { result, say } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { statusView } from '../views/status.ts';
import { exitCodeOf, requestOf } from './run.ts';

export async function phaseCommand(through: Phase, slug: string | undefined, flags: AgentFlags): Promise<void> {
  const ending = await watching((watch) => run(project(), { ...requestOf(flags, watch), slug, through }));
  result(ending, statusView);
  process.exitCode = ending.status === 'ready' ? 0 : exitCodeOf(ending);
}

export async function closeCommand(slug: string | undefined, flags: AgentFlags & { reason?: string }): Promise<void> {
  const ending = await watching((watch) =>
    close(project(), { ...requestOf(flags, watch), slug, reason: flags.reason }),
  );
  result(ending, statusView);
  process.exitCode = ending.status === 'cancelled' ? 0 : exitCodeOf(ending);
}

export async function skipCommand(slug: string | undefined): Promise<void> {
  result(await skip(project(), slug), statusView);
}

export async function tickCommand(flags: AgentFlags & { cron?: true }): Promise<void> {
  const here = project();
  const line = (): string => cronLine(here, process.argv.slice(0, 2));
  if (flags.cron) return result({ line: line() }, line);
  const outcome = await watching((watch) => tick(here, requestOf(flags, watch)));
  result(outcome, tickView);
  // cron mails whatever is printed, so a quiet tick speaks only to a person.
  if (process.stderr.isTTY && process.platform !== 'win32')
    say(
      `${outcome.ran.length + outcome.refused.length > 0 ? '\n' : 'Nothing is due. '}To tick unattended, add this with \`crontab -e\`:\n${line()}`,
    );
  process.exitCode = outcome.refused.length > 0 ? 2 : 0;
}

function tickView({ ran, refused }: Tick): string {
  return [
    ...ran.map(statusView),
    ...refused.map(({ slug, problem, next }) => plain(`${slug}: ${problem} ${next}`)),
  ].join('\n\n');
}
