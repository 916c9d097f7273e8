import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { AgentSetting } from '../agent.ts';
import { hostFolders } from '../host-files.ts';
import { parseJson } from '../json-lines.ts';

const list = z.optional(z.array(z.string()));

const settingsSchema = z.object({
  permissions: z.optional(z.object({ allow: list, additionalDirectories: list })),
  sandbox: z.optional(z.object({ excludedCommands: list, filesystem: z.optional(z.object({ allowWrite: list })) })),
});

/** What the user's and the project's settings loosen. The host joins lists from all sources, so ours cannot replace them. */
export interface Loosened {
  /** Patterns of commands that would run outside the sandbox. */
  commands: string[];
  /** Further paths, and rules for paths, that may be written. */
  writes: string[];
}

export function readLoosened({ root, env }: AgentSetting): Loosened {
  const all = [
    join(hostFolders(env).claude, 'settings.json'),
    join(root, '.claude', 'settings.json'),
    join(root, '.claude', 'settings.local.json'),
  ]
    .filter((path) => existsSync(path))
    .flatMap((path) => parseJson(settingsSchema, new TextDecoder().decode(readFileSync(path))) ?? []);
  return {
    commands: all.flatMap(({ sandbox }) => sandbox?.excludedCommands ?? []),
    writes: all.flatMap(({ sandbox, permissions }) => [
      ...(sandbox?.filesystem?.allowWrite ?? []),
      ...(permissions?.additionalDirectories ?? []),
      ...(permissions?.allow ?? []).filter((rule) => /^(Edit|Write)\b/.test(rule)),
    ]),
  };
}
