import { Refusal } from '../../goal/refusal.ts';
import { byteLength, oneLine } from '../../goal/text.ts';

export const SCOPES = ['project', 'global'] as const;
export type Scope = (typeof SCOPES)[number];

/** The top folders in which goalseal keeps what it has learnt. */
export const NAMESPACES = [
  'goals-research',
  'goals-research-sources',
  'goals-horizons',
  'goals-horizon-sessions',
  'dossier',
] as const;

/** Top folders that other programs fill. They are read and searched, and never written. */
const RESERVED = ['pattern', 'claude-memories', 'default', 'adr'];

export const TOP = '/memories';
const MAX_PATH_BYTES = 500;

/** A hidden name, a step up, an encoded one, or something that one of the file systems cannot hold. */
const BAD_STEP = /^\.|[. ]$|[\\:*?"<>|\p{Cc}\p{Cf}]|%(?:2e|2f|5c)|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu;

export function isNoteName(name: string): boolean {
  return !BAD_STEP.test(name);
}

/** `/memories/a/b.md`, or just `a/b.md`, as the path inside the tree. The top is the empty path. */
export function insideTree(path: string): string {
  const relative = path.replace(/^\/memories(?:\/|$)/, '');
  const steps = relative.split('/').filter(Boolean);
  if (!relative.startsWith('/') && steps.every(isNoteName) && byteLength(relative) <= MAX_PATH_BYTES) {
    return steps.join('/');
  }
  throw new Refusal(
    'bad_input',
    `${oneLine(path, 200)} is not a path in ${TOP}.`,
    `Give one such as ${TOP}/notes.md, of at most ${MAX_PATH_BYTES} bytes, with no name that starts with a dot or holds any of \\ : * ? " < > |.`,
  );
}

export function shown(path: string): string {
  return path ? `${TOP}/${path}` : TOP;
}

/** Research and dossiers, in which the guard also refuses ID numbers. */
export function isAboutOthers(path: string): boolean {
  return /^(?:goals-research|goals-research-sources|dossier)(?:\/|$)/i.test(path);
}

export function refuseUnlessWritable(path: string): void {
  const [top = ''] = path.toLowerCase().split('/');
  if (path === '') throw new Refusal('bad_input', `${TOP} itself cannot be changed.`, 'Name a file or folder in it.');
  if (RESERVED.includes(top)) {
    throw new Refusal('bad_input', `${shown(top)} is reserved for other programs.`, 'Choose another folder.');
  }
}
