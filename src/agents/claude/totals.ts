import { join } from 'node:path';
import * as z from 'zod/mini';
import { toMicroUsd } from '../../goal/units.ts';
import { hostFolders } from '../host-files.ts';
import { jsonLines, namesIn, readOn } from '../json-lines.ts';

export interface Totals {
  tokens: number;
  microUsd: number;
}

/** Unlike a result's `usage`, this takes in sub-agents and compaction. */
export const modelUsage = z.record(
  z.string(),
  z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    cacheReadInputTokens: z.number(),
    cacheCreationInputTokens: z.number(),
    costUSD: z.number(),
  }),
);

export function totalsOf(usage: z.output<typeof modelUsage>): Totals {
  let tokens = 0;
  let usd = 0;
  for (const model of Object.values(usage)) {
    tokens += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens + model.outputTokens;
    usd += model.costUSD;
  }
  return { tokens, microUsd: toMicroUsd(usd) };
}

/** A session that is told to end prints no result, but still writes its totals to its transcript. */
export function totalsAtExit(env: NodeJS.ProcessEnv, session: string): Totals | null {
  let totals: Totals | null = null;
  const lines = jsonLines(z.object({ type: z.literal('cost-state'), modelUsage }), (row) => {
    totals = totalsOf(row.modelUsage);
  });
  const projects = join(hostFolders(env).claude, 'projects');
  for (const project of namesIn(projects)) readOn(join(projects, project, `${session}.jsonl`), lines);
  return totals;
}
