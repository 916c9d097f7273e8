import * as z from 'zod/mini';
import { Refusal } from '../../goal/refusal.ts';
import { isSlug } from '../../goal/slug.ts';
import { digestOf } from '../../ledger/digest.ts';
import type { Signed } from './protocol.ts';

/** What a person signs. The commit fixes the contract, and the files that the checks rest on. */
const orderSchema = z.strictObject({
  slug: z.string().check(z.refine(isSlug)),
  repository: z.string(),
  commit: z.string().check(z.regex(/^[\da-f]{40,64}$/)),
  /** The way from the repository's top to the project. */
  prefix: z.string().check(z.refine((path) => !/^([a-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|$)/i.test(path))),
  /** The repository that keeps the ledger. */
  ledgers: z.string(),
  setup: z.optional(z.string()),
});

const replySchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('approve') }),
  z.strictObject({ kind: z.literal('settle'), happened: z.boolean() }),
  z.strictObject({ kind: z.enum(['reject', 'resume', 'cancel']), words: z.optional(z.string()) }),
]);

const answerSchema = z.strictObject({ id: z.string(), head: z.string(), reply: replySchema });

export type Order = z.output<typeof orderSchema>;
export type Reply = z.output<typeof replySchema>;
export type Answer = z.output<typeof answerSchema>;

function read<Value>(schema: z.ZodMiniType<Value>, { text }: Signed): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Refusal(
      'bad_input',
      'This version of goalseal cannot read what was sent.',
      'Use one version throughout.',
    );
  }
}

export function readOrder(signed: Signed): Order {
  return read(orderSchema, signed);
}

export function readAnswer(signed: Signed): Answer {
  return read(answerSchema, signed);
}

/** The same goal at the same commit always has one id and one ledger, so an order that is sent twice runs once. */
export function idOf({ slug, repository, commit, prefix }: Order): string {
  const name = slug.replace(/[^a-z\d]+/gi, '-').replace(/^-|-$/g, '') || 'goal';
  return `${name}-${digestOf(JSON.stringify([slug, repository, commit, prefix])).slice(0, 10)}`;
}

export function branchOf(order: Order): string {
  return `goalseal/${idOf(order)}`;
}

/** Not under refs/goalseal/, where git would take it for the branch. */
export function ledgerRefOf(order: Order): string {
  return `refs/goalseal-ledgers/${idOf(order)}`;
}
