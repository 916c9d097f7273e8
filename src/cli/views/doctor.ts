import { formatDuration } from '../../goal/units.ts';
import type { HostReport } from '../../hosts/setup/examine.ts';
import type { Finding } from '../../operations/upkeep/doctor.ts';
import { lines, paint } from '../terminal/output.ts';

const SETUP_WORDS = { current: 'set up', outdated: 'partly set up', unreadable: "its settings can't be read" };

function row(ok: boolean | null, name: string, detail: string): string {
  const sign = ok === null ? paint('dim', '-') : ok ? paint('green', '✓') : paint('red', '✗');
  return `${sign} ${name.padEnd(12)} ${detail}`;
}

export function doctorView({ machine, hosts }: { machine: Finding[]; hosts: HostReport[] }): string {
  return lines(...machine.map(({ ok, name, detail }) => row(ok, name, detail)), '', ...hosts.map(hostView));
}

function hostView({ host, title, found, setup, hooks, problems }: HostReport): string {
  if (setup === 'absent' && hooks.length === 0)
    return row(null, title, found ? `found, and not set up: \`goalseal setup ${host}\`` : 'not set up');
  return lines(
    row(
      problems.length === 0,
      title,
      setup === 'absent' ? 'not set up by `goalseal setup`, but its hooks have fired' : SETUP_WORDS[setup],
    ),
    ...hooks.map(
      ({ event, fired }) =>
        `    ${event.padEnd(22)}${fired ? `fired ${formatDuration(Date.now() - Date.parse(fired))} ago` : 'not seen yet'}`,
    ),
    ...problems.map((problem) => `    ${problem}`),
  );
}
