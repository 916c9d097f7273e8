import { existsSync } from 'node:fs';
import { fill } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Access } from '../../process/access.ts';
import { realPathOf } from '../../workspace/paths.ts';
import { reportIn } from '../call.ts';
import type { AgentTool } from '../toolbox.ts';
import { Authority } from './authority.ts';
import { Crew, LEAD } from './crew.ts';
import { Planning } from './planning.ts';
import acting from './prompts/acting.md';
import reasoning from './prompts/reasoning.md';
import unfinished from './prompts/unfinished.md';
import { assign } from './sub-agent.ts';
import { rulesFor } from './surroundings.ts';
import { fileTools, type Team, work, workbenchOf } from './team.ts';
import { spawnTool, tellTool } from './tools/crew.ts';
import { reportTool } from './tools/report.ts';

const NO_REPORT = 'Your answer counts only once you give it to the report tool. Do that now.';

/** Carries out the briefing, and gives the model's last words. In any phase but act, nothing in the project can be written. */
export async function lead(team: Team): Promise<string> {
  const { setting, turn, model, toolbox } = team;
  const acts = (turn.env.GOALSEAL_PHASE ?? 'act') === 'act';
  const report = reportIn(turn.scratch);
  const writable = acts ? [setting.root, turn.scratch].map(realPathOf) : [];
  const own = new Authority(setting.root, () => rulesFor(setting, turn, writable));
  const crew: Crew = new Crew((order) => assign(team, crew, own, order), toolbox.store, turn.signal);
  const rules = (): Access[] => rulesFor(setting, turn, writable, crew.claims);
  const planning = new Planning(toolbox);
  const bench = { ...workbenchOf(team, rules, turn.signal), recording: planning.recording.bind(planning) };
  const owedReport = acts ? [] : [NO_REPORT];
  const tools = [
    ...fileTools(bench, acts ? 'anywhere' : 'nowhere'),
    ...toolbox.shared,
    ...(acts ? leadingTools(team, crew, planning) : []),
    spawnTool(crew),
    tellTool(crew, LEAD),
    reportTool(report),
  ];

  async function beforeEnding(): Promise<string[]> {
    const mail = await crew.awaitMail();
    if (mail.length > 0) return mail;
    const plan = planning.takeReminder();
    return plan ? [fill(unfinished, { plan })] : owedReport.splice(0);
  }

  try {
    return await work(
      team,
      { model, system: acts ? acting : reasoning, signal: turn.signal, prefix: '' },
      {
        task: turn.briefing,
        tools,
        mail: () => [...crew.takeMail(LEAD), ...planning.notices()],
        openSteps: toolbox.openSteps,
        isOver: () => existsSync(report),
        beforeEnding,
      },
    );
  } finally {
    await crew.dismiss();
  }
}

function leadingTools({ toolbox }: Team, crew: Crew, planning: Planning): AgentTool[] {
  const noted = (tool: AgentTool): AgentTool => ({
    ...tool,
    async run(input: unknown): Promise<string> {
      const answer = await tool.run(input);
      if (toolbox.hasOwnSteps()) planning.notePlanned();
      return answer;
    },
  });
  const alone = (tool: AgentTool): AgentTool => ({
    ...tool,
    run(input: unknown): Promise<string> {
      if (crew.claims.length === 0) return tool.run(input);
      throw new Refusal('busy', 'Sub-agents are writing.', 'Wait for them first: answer without calling a tool.');
    },
  });
  return [noted(toolbox.plan), ...toolbox.restoring.map(alone)];
}
