import { chooseTargets } from '../../hosts/setup/choose.ts';
import { examineHosts } from '../../hosts/setup/examine.ts';
import { examineMachine } from '../../operations/upkeep/doctor.ts';
import { setUp } from '../../operations/upkeep/setup.ts';
import { project } from '../caller.ts';
import { consentTo } from '../terminal/consent.ts';
import { result } from '../terminal/output.ts';
import { doctorView } from '../views/doctor.ts';
import { previewView, setupView } from '../views/setup.ts';

export async function setupCommand(hosts: string[], remove: boolean): Promise<void> {
  const here = project();
  const targets = chooseTargets(here, hosts, remove);
  const done = await setUp(here, { targets, remove }, consentTo('Make these changes?', previewView));
  const changes = done.map(({ host, changes }) => ({
    host,
    changes: changes.map(({ does, piece }) => ({ does, path: piece.path, at: 'at' in piece ? piece.at : undefined })),
  }));
  result(changes, () => setupView(done, remove));
}

export async function doctorCommand(): Promise<void> {
  const here = project();
  const [machine, hosts] = [examineMachine(here), examineHosts(here)];
  const ok = machine.every((finding) => finding.ok) && hosts.every(({ problems }) => problems.length === 0);
  result({ ok, machine, hosts }, doctorView);
}
