import { Refusal } from '../../goal/refusal.ts';
import { count, oneLine } from '../../goal/text.ts';
import { type ExportRequest, exportTrace, sendTrace } from '../../operations/inspecting/export-trace.ts';
import { brief, regenerateTrail, type TraceRequest, trace } from '../../operations/inspecting/trace.ts';
import type { Project } from '../../operations/project.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';
import { traceView } from '../views/trace.ts';

/** Either of the two words may be left out. A lone number is an iteration, unless a goal has that name. */
function traceRequestOf({ slugs }: Project, first?: string, second?: string): TraceRequest {
  const isBare = second === undefined && /^\d+$/.test(first ?? '') && !slugs.includes(first ?? '');
  const [slug, written] = isBare ? [undefined, first] : [first, second];
  if (written === undefined || /^\d+$/.test(written)) return { slug, iteration: written ? Number(written) : undefined };
  throw new Refusal('bad_input', `"${oneLine(written, 40)}" is not the number of an iteration.`, 'Give plain digits.');
}

export function traceCommand(first?: string, second?: string): void {
  const here = project();
  result(trace(here, traceRequestOf(here, first, second)), traceView);
}

export async function exportCommand(
  first: string | undefined,
  second: string | undefined,
  { endpoint, ...flags }: ExportRequest & { endpoint?: string },
): Promise<void> {
  const here = project();
  const request = { ...flags, ...traceRequestOf(here, first, second) };
  if (endpoint === undefined) return result(exportTrace(here, request), JSON.stringify);
  result(await sendTrace(here, request, endpoint), ({ traces, host }) => `Sent ${count(traces, 'trace')} to ${host}.`);
}

export function briefCommand(slug?: string): void {
  result(brief(project(), slug), ({ markdown }) => markdown);
}

export function trailCommand(slug?: string): void {
  result(regenerateTrail(project(), slug), ({ folder }) => `Wrote the trail in ${folder}.`);
}
