import { posix } from 'node:path';
import { isWebAddress, lineAt, literally } from '../../goal/text.ts';
import { isDecision } from '../reading/project-files.ts';
import { withoutFragment } from '../reading/web.ts';
import type { DossierNode, SeedType } from './dossier.ts';
import type { Entity, Ground, Lead } from './lead.ts';

const DECISION_NUMBER = /\badr[-_ ]?0*(\d+)\b/gi;
const MOST_MENTIONS = 200;

export function fileEntity({ index }: Pick<Ground, 'index'>, path: string): Entity {
  return { type: isDecision(path) ? 'decision' : 'file', name: path, about: index.get(path)?.doc };
}

export function decisionsOf({ files }: Pick<Ground, 'files'>): string[] {
  return [...files.keys()].filter(isDecision);
}

export function numberOf(decision: string): number {
  return Number(/^(?:adr[-_]?)?(\d+)/i.exec(posix.basename(decision))?.[1]);
}

/** The kind of thing that `seed` names, unless `type` says. A name that git knows is a user. */
export function seedOf(ground: Ground, seed: string, authors: readonly string[], type?: SeedType): Entity {
  const { index } = ground;
  if (isWebAddress(seed)) return { type: 'url', name: withoutFragment(seed) };
  const may = (wanted: SeedType): boolean => (type ?? wanted) === wanted;
  const path = posix.normalize(seed.replaceAll('\\', '/'));
  const number = Number(/^adr[-_ ]?(\d+)$/i.exec(seed)?.[1]);
  const endings = /[./]/.test(path) ? index.paths.filter((other) => other.endsWith(`/${path}`)) : [];
  const file = index.get(path)
    ? path
    : (decisionsOf(ground).find((one) => numberOf(one) === number) ?? (endings.length === 1 && endings[0]));
  if (file && (may('file') || may('decision'))) return fileEntity(ground, file);
  if (may('symbol') && index.definitionsOf(seed, 1).length > 0) return { type: 'symbol', name: seed };
  const user = seed.replace(/^@/, '');
  const author = authors.find((name) => name.toLowerCase() === user.toLowerCase());
  if (may('user') && (author || user !== seed || type)) return { type: 'user', name: author ?? user };
  return { type: type ?? 'concept', name: seed };
}

/** How running text speaks of a node. Null for one that it does not speak of. */
export function patternOf({ type, name }: DossierNode): RegExp | null {
  if (type === 'note') return null;
  const number = type === 'decision' ? numberOf(name) : Number.NaN;
  const spellings = [
    literally(name).replaceAll(' ', '\\s+'),
    ...(Number.isNaN(number) ? [] : [`adr[-_ ]?0*${number}`]),
  ];
  return new RegExp(`(?<![\\w$])(?:${spellings.join('|')})(?![\\w$])`, type === 'symbol' || type === 'file' ? '' : 'i');
}

type EntityOf = (found: string) => Entity | false | undefined;

function leadsIn(text: string, place: string, pattern: RegExp, entityOf: EntityOf): Lead[] {
  return [...text.matchAll(pattern)].slice(0, MOST_MENTIONS).flatMap((match) => {
    const entity = entityOf(match[1] ?? match[0]);
    return entity ? { entity, relation: 'mentions', at: `${place}:${lineAt(text, match.index)}` } : [];
  });
}

function indexed(ground: Ground, ...paths: (string | undefined)[]): Entity | undefined {
  return paths.flatMap((path) => (path && ground.index.get(path) ? fileEntity(ground, path) : []))[0];
}

/** Those of `decisions` that a text names by number. */
export function decisionsIn(ground: Ground, decisions: readonly string[], text: string, place: string): Lead[] {
  return leadsIn(text, place, DECISION_NUMBER, (number) =>
    indexed(
      ground,
      decisions.find((one) => numberOf(one) === Number(number)),
    ),
  );
}

/** The decisions, files, symbols and pages that a text names. `near` is where its relative paths start. */
export function mentionsIn(ground: Ground, text: string, place: string, near = ''): Lead[] {
  const scan = (pattern: RegExp, entityOf: EntityOf): Lead[] => leadsIn(text, place, pattern, entityOf);
  return [
    ...decisionsIn(ground, decisionsOf(ground), text, place),
    ...scan(/(?<![\w./-])[\w./-]{1,300}\.[a-z]\w{0,5}\b/g, (path) => indexed(ground, path, posix.join(near, path))),
    ...scan(/`([A-Za-z_$][\w$]{2,80})(?:\(\))?`/g, (name) => ground.index.declares(name) && { type: 'symbol', name }),
    ...scan(
      /https?:\/\/[^\s<>"'`)\]]{1,500}(?<![.,;:])/g,
      (url) => isWebAddress(url) && { type: 'url', name: withoutFragment(url) },
    ),
  ];
}
