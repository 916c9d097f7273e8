import { fill, tagged } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { isInside, projectPath } from '../../workspace/paths.ts';
import type { Authority } from './authority.ts';
import type { Assignment, Crew, Order } from './crew.ts';
import { type Model, openModel } from './model.ts';
import system from './prompts/sub-agent.md';
import briefing from './prompts/sub-task.md';
import { rulesFor } from './surroundings.ts';
import { fileTools, type Team, work, workbenchOf } from './team.ts';
import { tellTool } from './tools/crew.ts';

/** Checks an order against `lead`, the authority of the agent that gives it. */
export async function assign(team: Team, crew: Crew, lead: Authority, order: Order): Promise<Assignment> {
  const { setting, turn, toolbox } = team;
  const claims = (order.write ?? []).map((named) => claimOf(lead, named));
  const model = await modelFor(team, order.model);
  const run = (name: string, signal: AbortSignal): Promise<string> => {
    const bench = workbenchOf(team, () => rulesFor(setting, turn, claims), signal);
    const paths = claims.map((path) => projectPath(setting.root, path) || '.').join('\n');
    // The lead might leave them out, and they bind whoever does the work.
    const constraints = turn.briefing.match(/<goal-constraints>\n.*?\n<\/goal-constraints>/s)?.[0] ?? '';
    const task = fill(briefing, {
      name,
      task: tagged('task', order.task),
      paths: tagged('writable', paths || 'Nothing: you only read.'),
      constraints,
    });
    return work(
      team,
      { model, system, signal, prefix: `${name}: ` },
      {
        task,
        tools: [
          ...fileTools(bench, claims.length > 0 ? 'in_part' : 'nowhere'),
          ...toolbox.shared,
          tellTool(crew, name),
        ],
        mail: () => crew.takeMail(name),
        openSteps: () => '',
        isOver: () => false,
        beforeEnding: async () => crew.takeMail(name),
      },
    );
  };
  return { claims, run };
}

function claimOf(lead: Authority, named: string): string {
  const path = lead.toWrite(named.replace(/\/\*\*$/, ''));
  if (isInside(lead.root, path) && !/[*?]/.test(path)) return path;
  throw new Refusal('bad_input', `${oneLine(named, 200)} is not a path in the project.`, 'Name a file or a folder.');
}

// The user chose one provider to see this project, whatever other keys they have.
async function modelFor({ model, setting, turn }: Team, wish: string | undefined): Promise<Model> {
  const provider = model.id.slice(0, model.id.indexOf('/') + 1);
  if (!wish) return model;
  const other = await openModel(wish.startsWith(provider) ? wish : provider + wish, setting);
  if (other.microUsdOf || turn.allowance.microUsd === null) return other;
  throw new Refusal('bad_input', `No price is known for ${other.id}, and dollars are capped.`, 'Leave model out.');
}
