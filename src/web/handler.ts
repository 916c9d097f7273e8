import * as z from 'zod';
import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import type { Project } from '../operations/project.ts';

/** What a request is about. The slug is empty where that is the project itself. */
export interface Subject {
  project: Project;
  slug: string;
}

export interface Handler<Call, Input = unknown, Output = unknown> {
  schema: z.ZodType<Input>;
  run(call: Call, input: Input): Output | Promise<Output>;
}

export type InputOf<Each extends { schema: z.ZodType }> = z.output<Each['schema']>;
export type OutputOf<Each extends { run(...args: never[]): unknown }> = Awaited<ReturnType<Each['run']>>;

type MakeHandler<Call> = <Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: Handler<Call, z.output<z.ZodObject<Shape>>, Output>['run'],
) => Handler<Call, z.output<z.ZodObject<Shape>>, Output>;

/** Pairs the keys of a request with what to do, so that the page's calls are typed by the same definition. */
export function handlersOf<Call>(): MakeHandler<Call> {
  return (shape, run) => ({ schema: z.strictObject(shape), run });
}

export function parsed<Input>(schema: z.ZodType<Input>, body: unknown): Input {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  throw new Refusal(
    'bad_input',
    `The request is malformed: ${oneLine(z.prettifyError(error), 300)}`,
    'Reload the page.',
  );
}
