import type { Contract } from './contract.ts';

export const GRANT_KEYS = ['allow-net', 'allow-env', 'allow-read'] as const;

/** Access beyond the default, as the goal file records it. */
export type AccessGrants = Pick<Contract, (typeof GRANT_KEYS)[number]>;

export function hasGrants(grants: AccessGrants): boolean {
  return GRANT_KEYS.some((key) => grants[key]?.length);
}

/** The union of `sources`, without empty keys. */
export function mergeGrants(...sources: AccessGrants[]): AccessGrants {
  const entries = GRANT_KEYS.map((key) => [key, [...new Set(sources.flatMap((source) => source[key] ?? []))]] as const);
  return Object.fromEntries(entries.filter(([, values]) => values.length > 0));
}

/** The command-line options that grant `grants`. */
export function formatGrantOptions(grants: AccessGrants): string {
  const quote = (value: string): string => (/^[\w./:-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);
  return GRANT_KEYS.flatMap((key) => (grants[key] ?? []).map((value) => `--${key} ${quote(value)}`)).join(' ');
}

/** `contract` with only the default access, and the keys that were removed to get there. */
export function removeAccessKeys(contract: Contract): { contract: Contract; removedKeys: string[] } {
  const keys = [...GRANT_KEYS, 'model-keys', 'writable'] as const;
  const removedKeys = [
    ...keys.filter((key) => contract[key]?.length),
    ...(contract.sandbox === false ? ['sandbox'] : []),
  ];
  return { contract: { ...contract, ...Object.fromEntries(removedKeys.map((key) => [key, undefined])) }, removedKeys };
}
