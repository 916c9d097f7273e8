import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';

/** Where a tool works. It comes from whoever runs goalseal, and never from a model. */
export interface ToolContext {
  root: string;
  home: string;
  env: NodeJS.ProcessEnv;
  /** The id of the goal at work. Without one, the plan is the project's. */
  goal?: string;
}

/**
 * Something that a model can call, written once for MCP, the command line and the built-in agent.
 * A definition is loaded whenever tools are listed, so `run` imports its work only when it is called.
 */
export interface Tool<Input = unknown, Context = ToolContext> {
  name: string;
  description: string;
  input: z.ZodMiniType<Input>;
  /** Answers with text for the model, or throws a `Refusal`. */
  run(input: Input, context: Context): Promise<string>;
}

/** Takes the type of `run`'s input from the schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

/** Runs a tool on arguments that have not been checked yet. */
export async function callTool<Context>(
  tool: Tool<unknown, Context>,
  input: unknown,
  context: Context,
): Promise<string> {
  const parsed = tool.input.safeParse(input, { error: english().localeError });
  if (parsed.success) return tool.run(parsed.data, context);
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new Refusal(
    'bad_input',
    `${tool.name} cannot take these arguments. ${oneLine(problems.join('; '), 500)}.`,
    'Correct them and call it again.',
  );
}

/** The JSON Schema of a tool's input, without the parts that cost tokens and tell a model nothing. */
export function inputSchemaOf(tool: Pick<Tool, 'input'>): Record<string, unknown> {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input, {
    io: 'input',
    override({ jsonSchema }): void {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}
