import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isInside, realPathOf } from '../workspace/paths.ts';

/** An exception to the rule that everything can be read and nothing written. The deepest one that covers a path wins. */
export interface Access {
  path: string;
  mode: 'write' | 'read' | 'hide';
  /** Show this folder at `path` instead. Only for a sandbox that can mount. */
  from?: string;
  /** Show a read-only file with the content of this inherited file descriptor at `path`. Only for a sandbox that can mount. */
  descriptor?: number;
  /** The rule applies even if nothing is at `path`, so that the command cannot create it. */
  mayBeMissing?: boolean;
}

/**
 * The rules by their real paths, shallowest first. A link in a place that has a rule may be the work of an earlier
 * command, so a rule that is reached through one can take rights away, and never give any.
 */
export function resolveAccess(access: readonly Access[]): Access[] {
  const resolved = access.map((rule) =>
    rule.from ? { ...rule, from: realPathOf(rule.from) } : { ...rule, path: realPathOf(rule.path) },
  );
  const isRuled = (path: string): boolean => resolved.some((rule) => isInside(rule.path, path));
  const sound = access.map(({ mode, path, from = path }) => mode === 'hide' || !crossesLink(from, isRuled));
  const trusted = shallowestFirst(resolved.filter((_, at) => sound[at]));
  // The content for a hidden file was read through the link, which may lead to something that must stay hidden.
  const guarded = resolved.map((rule, at) => {
    const isSuspect = rule.mode === 'hide' && rule.descriptor && crossesLink(access[at]?.path ?? rule.path, isRuled);
    return isSuspect ? { path: rule.path, mode: rule.mode } : rule;
  });
  return shallowestFirst(guarded.flatMap((rule, at) => (sound[at] ? rule : withoutGain(rule, trusted))));
}

/** The rule that decides for a real path, among those that `resolveAccess` gave. */
export function ruleAt(rules: readonly Access[], path: string): Access | undefined {
  return rules.findLast((rule) => isInside(rule.path, path));
}

function withoutGain(rule: Access, trusted: readonly Access[]): Access[] {
  const { mode, path, from } = rule;
  const there = ruleAt(trusted, from ?? path);
  if (!from) return mode === 'read' && there?.mode === 'write' ? [rule] : [];
  // Shown at another path, a folder is without the rules for what is in it.
  const within = trusted.filter((other) => isInside(from, other.path));
  if (there?.mode === 'hide' || within.some((other) => other.mode !== 'hide')) return [];
  return [
    there?.mode === 'write' && !there.from ? rule : { ...rule, mode: 'read' },
    ...within.map((hidden) => ({ ...hidden, path: join(path, relative(from, hidden.path)) })),
  ];
}

/** Whether the way to `path` leads through a link that lies in a suspect place. Other links are followed. */
function crossesLink(path: string, isSuspect: (link: string) => boolean): boolean {
  const above = dirname(path);
  if (above === path) return false;
  if (crossesLink(above, isSuspect)) return true;
  const here = join(realPathOf(above), basename(path));
  if (!existsSync(here) || !lstatSync(here).isSymbolicLink()) return false;
  const target = readlinkSync(here);
  // Tidying a `..` away would step over the link before it.
  return isSuspect(here) || crossesLink(isAbsolute(target) ? target : dirname(here) + sep + target, isSuspect);
}

function shallowestFirst(access: readonly Access[]): Access[] {
  return access.toSorted((a, b) => a.path.length - b.path.length);
}
