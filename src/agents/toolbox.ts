import type * as z from 'zod/mini';

/** Something that the built-in agent's model can call. */
export interface AgentTool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodMiniType<Input>;
  /** Answers with text for the model, or throws a `Refusal`. */
  run(input: Input): Promise<string>;
}

/** Takes the type of `run`'s input from the schema. */
export function agentTool<Input>(tool: AgentTool<Input>): AgentTool<Input> {
  return tool;
}

/** What the built-in agent is handed from above: goalseal's working tools, and the stores behind them. */
export interface Toolbox {
  /** For every agent: they only look, or keep notes. */
  shared: AgentTool[];
  /** Only for the one that leads a turn of work. */
  plan: AgentTool;
  /** Only for that one too: they change files all over the project. */
  restoring: AgentTool[];
  /** A longer result is stored, and its preview takes its place. */
  maxResultChars: number;
  store(text: string): { id: string; preview: string };
  /** Runs `work` between two snapshots, so that it can be undone. */
  recording<Result>(edit: { label: string; paths?: string[] }, work: () => Promise<Result>): Promise<Recorded<Result>>;
  /** The plan's open steps, ready for a prompt. Empty if there are none. */
  openSteps(): string;
  /** Whether any of those is the agent's own, and not the planner's. */
  hasOwnSteps(): boolean;
}

export interface Recorded<Result> {
  result: Result;
  changed: string[];
}
