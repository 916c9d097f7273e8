import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice, type PriceOptions } from '@pydantic/genai-prices';
import * as z from 'zod';
import { parseYamlFile } from '../../goal/yaml/file.ts';

const UNKNOWN_CONTEXT_TOKENS = 32_768;
const USUAL_OUTPUT_TOKENS = 16_000;

const perMillion = z.number().min(0).max(1e5);

const overridesSchema = z.record(
  z.string(),
  z.strictObject({
    usd: z
      .strictObject({
        input: perMillion,
        output: perMillion,
        'cache-read': perMillion.optional(),
        'cache-write': perMillion.optional(),
      })
      .optional(),
    context: z.int().min(16_000).optional(),
    'max-output': z.int().min(1024).optional(),
  }),
);

/** The tokens of one call. `input` is all of it, the cached parts included. */
export interface CallUsage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface Terms {
  /** Null where no price is known. */
  microUsdOf: ((usage: CallUsage) => number) | null;
  contextTokens: number;
  maxOutputTokens: number;
}

/** In goalseal's own folder, where a sandboxed agent can't lower a price. */
export function overridesFile(home: string): string {
  return join(home, 'models.yaml');
}

/** What a model costs and holds: as the user has written it down, or else by the table of genai-prices. */
export function termsOf(home: string, id: string, name: string, listedUnder: PriceOptions): Terms {
  const path = overridesFile(home);
  const own = existsSync(path) ? parseYamlFile(readFileSync(path), path, overridesSchema)[id] : undefined;
  const listed = calcPrice({}, name, listedUnder);
  const contextTokens = own?.context ?? listed?.model.context_window ?? UNKNOWN_CONTEXT_TOKENS;
  const limits = {
    contextTokens,
    maxOutputTokens: own?.['max-output'] ?? Math.min(USUAL_OUTPUT_TOKENS, Math.floor(contextTokens / 4)),
  };
  const { usd } = own ?? {};
  if (usd) {
    const { 'cache-read': read = usd.input, 'cache-write': write = usd.input } = usd;
    const microUsdOf = ({ input, cacheRead, cacheWrite, output }: CallUsage): number =>
      (input - cacheRead - cacheWrite) * usd.input + cacheRead * read + cacheWrite * write + output * usd.output;
    return { ...limits, microUsdOf };
  }
  const microUsdOf = ({ input, cacheRead, cacheWrite, output }: CallUsage): number => {
    const cached = { cache_read_tokens: cacheRead, cache_write_tokens: cacheWrite };
    const usage = { input_tokens: input, output_tokens: output, ...cached };
    return (calcPrice(usage, name, listedUnder)?.total_price ?? 0) * 1e6;
  };
  return { ...limits, microUsdOf: listed && microUsdOf };
}
