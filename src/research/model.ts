import type { Agent } from '../agents/agent.ts';
import { type Answer, callAgent, reportIn } from '../agents/call.ts';
import { fill } from '../goal/markup.ts';
import { METER_NAMES, type Spend, UNKNOWN_SPEND } from '../goal/state/budget.ts';
import type { AgentChoice } from '../goal/state/turn.ts';
import { inScratchFolder } from '../workspace/scratch-folder.ts';
import ANSWER from './prompts/answer.md';
import type { Run } from './run.ts';

export interface ModelSetting {
  choice: AgentChoice;
  /** Has no network, where that can be arranged. It is the only one that sees what sources say. */
  reader: Agent;
  /** May use its host's own web search. It is given nothing but the question. */
  searcher: Agent | null;
  /** The caps that a person set. The run ends if a call does not report against one. */
  mustMeter: readonly ('tokens' | 'microUsd')[];
  env: NodeJS.ProcessEnv;
}

export interface Question {
  /** For GOALSEAL_PHASE. */
  phase: string;
  /** What is listed as skipped if there is no answer. */
  work: string;
  prompt: string;
  maySearch?: boolean;
}

/** An agent, asked for one JSON document at a time, within a run's cap. */
export class Model {
  constructor(
    readonly setting: ModelSetting,
    private readonly run: Run,
  ) {}

  /** Null if there is no answer. The run then lists the work as skipped. */
  async ask(question: Question): Promise<Record<string, unknown> | null> {
    const { run, setting } = this;
    run.heedCap();
    if (!run.mayBegin(question.work)) return null;
    const { ending, spend, said, json, hasReport } = await inScratchFolder((scratch) => this.#call(question, scratch));
    run.charge(spend);
    const blind = setting.mustMeter.find((meter) => spend[meter] === null);
    const answer = objectIn(hasReport ? (JSON.stringify(json) ?? '') : said);
    if (!answer) run.heedCap();
    if ('message' in ending) run.cutBy ??= ending.message;
    if (blind) run.cutBy ??= `The agent did not report ${METER_NAMES[blind]}, so that cap cannot be held.`;
    if (!answer) run.skipped.push(run.cutBy ? question.work : `${question.work} (the agent gave no JSON object)`);
    return answer;
  }

  #call({ phase, prompt, maySearch }: Question, scratch: string): Promise<Answer> {
    const { run } = this;
    const { choice, reader, searcher, env } = this.setting;
    run.open = UNKNOWN_SPEND;
    run.beat();
    return callAgent(
      { agent: (maySearch && searcher) || reader, choice },
      {
        briefing: prompt + fill(ANSWER, { report: reportIn(scratch) }),
        scratch,
        allowance: { ...run.left, iterations: 1 },
        env,
        goal: run.setting.sponsor?.slug,
        phase,
        signal: run.signal,
        onActivity: (): void => {},
        onSpend(spend: Spend): void {
          run.open = spend;
        },
      },
    );
  }
}

/** Models often wrap their JSON in a fence or a sentence. */
function objectIn(text: string): Record<string, unknown> | null {
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return null;
  }
}

/** A key of an answer that should be a list. Anything else is an empty one. */
export function listAt(answer: Record<string, unknown> | null, key: string): unknown[] {
  const value = answer?.[key];
  return Array.isArray(value) ? value : [];
}
