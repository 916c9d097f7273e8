import { stopResearch } from '../../operations/research/runs.ts';
import { cancel } from '../../operations/steering/cancel.ts';
import { pause } from '../../operations/steering/pause.ts';
import { type RewindTarget, rewind } from '../../operations/steering/rewind.ts';
import { stop } from '../../operations/steering/stop.ts';
import { project } from '../caller.ts';
import { consentTo } from '../terminal/consent.ts';
import { result } from '../terminal/output.ts';
import { rewindPreview, rewindView } from '../views/changes.ts';
import { handOffView } from '../views/status.ts';

export async function pauseCommand(slug?: string): Promise<void> {
  result(await pause(project(), slug), handOffView);
}

export async function stopCommand(slug?: string): Promise<void> {
  const here = project();
  const research = await stopResearch(here, slug === undefined ? undefined : here.pick(slug));
  // Where research was at work and no goal is, a bare `stop` meant the research.
  const isAll = slug === undefined && research.length > 0 && !here.slugs.some((one) => here.stateOf(one).leased);
  if (isAll) return result({ research }, () => `Stopped research: ${research.join(', ')}.`);
  result(await stop(here, slug), handOffView);
}

export async function cancelCommand(request: Parameters<typeof cancel>[1]): Promise<void> {
  result(await cancel(project(), request), handOffView);
}

export async function rewindCommand(slug: string | undefined, to: RewindTarget): Promise<void> {
  result(await rewind(project(), { slug, to, consent: consentTo('Rewind?', rewindPreview) }), rewindView);
}
