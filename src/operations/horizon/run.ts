import { tagged } from '../../goal/markup.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { Project } from '../project.ts';
import { checkIn } from './check-in.ts';
import { checkOut } from './check-out.ts';
import type { HorizonInput } from './input.ts';
import { checkOutReport, statusReport } from './report.ts';
import { horizonStatus } from './status.ts';

export async function runHorizon(input: HorizonInput, { root, env }: ToolContext): Promise<string> {
  const { action, goal: slug, assume, refute, ...handOff } = input;
  const project = new Project({ cwd: root, env, channel: 'mcp' });
  if (action === 'check-in') return (await checkIn(project, slug)).text;
  if (action === 'status') return tagged('horizon', statusReport(await horizonStatus(project, slug)));
  const request = {
    ...handOff,
    slug,
    assume: assume ? [assume] : [],
    refute: refute ? [refute] : [],
    watch(): void {},
  };
  return tagged('horizon', checkOutReport(await checkOut(project, request)));
}
