import type { Protection } from '../model.ts';
import { mixedRulesFor } from '../roles.ts';
import { withDoctests } from './doctests.ts';
import { formatOf, withoutBom } from './formats.ts';
import { withReplacements } from './go-mod.ts';
import { withRustParts } from './rust.ts';
import { withSettings } from './settings.ts';

export type Which = 'all' | 'config' | 'tests';

/**
 * The file `rest` with its protected parts as in `parts`; null is no such file.
 * Gives `rest` itself when those parts already mean the same, and `parts` when either can't be parsed.
 */
export async function withParts(
  protection: Protection,
  path: string,
  { parts, rest }: { parts: string | null; rest: string | null },
  which: Which,
): Promise<string | null> {
  const rules = mixedRulesFor(protection, path);
  const isRust = path.endsWith('.rs');
  if (parts === rest || rules.length === 0 || (which === 'tests' && !isRust)) return rest;
  const format = isRust || path.endsWith('go.mod') ? null : await formatOf(path);
  const [from, into] = [withoutBom(parts ?? ''), withoutBom(rest ?? '')];
  const keys = rules.flatMap((rule) => rule.keys);
  try {
    const merged = format
      ? withSettings(format, keys, from, into)
      : (isRust ? withRust : withReplacements)(from, into, which);
    if (merged === into) return rest;
    // Protected parts mean nothing without the file around them.
    return rest === null ? parts : merged;
  } catch {
    return parts;
  }
}

function withRust(from: string, into: string, which: Which): string {
  const merged = withRustParts(from, into, which);
  // A file that was moved has taken its examples along.
  return which === 'config' || into === '' ? merged : withDoctests(from, merged);
}
