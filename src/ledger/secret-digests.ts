import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Match } from '../guard/rules.ts';
import { hasRandomPart } from '../guard/secret-shapes.ts';
import { getSecretValues } from '../guard/secret-variables.ts';
import { parsed } from './small-files.ts';

// Salted digests of the secrets that goalseal has seen, by which a process that lacks a variable still finds its value.
// They are a file beside the ledger, since hooks redact without opening SQLite and a fleet worker pushes its ledger.

const FILE_NAME = 'secret-digests.jsonl';
const NO_ACCESS_CODES = ['EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];

interface SecretDigest {
  /** The variable that held the secret. */
  name: string;
  length: number;
  /** `rollHash` after the secret's last character. It selects the few offsets at which `digest` is worth computing. */
  suffixHash: number;
  salt: string;
  digest: string;
  /** It is too random to occur in text by chance. */
  isRandom: boolean;
}

interface DigestIndex {
  fileStamp: string;
  hasSuffixHash: Uint8Array;
  bySuffixHash: Map<number, SecretDigest[]>;
}

export type DigestMatch = Match & Pick<SecretDigest, 'isRandom'>;

let cachedIndex: DigestIndex | undefined;
/** Digests that could not be written, which then serve this process alone. */
let unsavedLines = '';

/** A 16-bit gear hash. Each step shifts by 2 bits, so it depends only on the last 8 characters. */
function rollHash(hash: number, characterCode: number): number {
  return ((hash << 2) + Math.imul(characterCode, 40_503)) & 0xffff;
}

function computeDigest(salt: string, secret: string): string {
  // Loaded on first use: most hooks never get here.
  return process.getBuiltinModule('node:crypto').hash('sha256', salt + secret, 'base64');
}

/** Undefined if nothing has been recorded. */
function loadIndex(home: string): DigestIndex | undefined {
  const path = join(home, FILE_NAME);
  const stats = tryAccess(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats && !unsavedLines) return undefined;
  const fileStamp = `${path} ${stats?.size} ${stats?.mtimeMs} ${unsavedLines.length}`;
  if (cachedIndex?.fileStamp !== fileStamp)
    cachedIndex = buildIndex(fileStamp, (tryAccess(() => readFileSync(path, 'utf8')) ?? '') + unsavedLines);
  return cachedIndex;
}

/** Undefined if the state directory is missing, or a sandbox hides it or makes it read-only. */
function tryAccess<Result>(access: () => Result): Result | undefined {
  try {
    return access();
  } catch (error) {
    if (NO_ACCESS_CODES.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

function buildIndex(fileStamp: string, content: string): DigestIndex {
  const index: DigestIndex = { fileStamp, hasSuffixHash: new Uint8Array(0x10000), bySuffixHash: new Map() };
  for (const line of content.split('\n')) {
    const entry = line ? parsed<SecretDigest>(line) : undefined;
    if (!entry) continue;
    index.hasSuffixHash[entry.suffixHash] = 1;
    index.bySuffixHash.set(entry.suffixHash, [...(index.bySuffixHash.get(entry.suffixHash) ?? []), entry]);
  }
  return index;
}

/** Where `text` holds a secret that `recordSecrets` was given. Matches may overlap. */
export function findRecordedSecrets(home: string, text: string): DigestMatch[] {
  const index = loadIndex(home);
  const matches: DigestMatch[] = [];
  for (let end = 1, hash = 0; index && end <= text.length; end++) {
    hash = rollHash(hash, text.charCodeAt(end - 1));
    if (!index.hasSuffixHash[hash]) continue;
    for (const { name, length, salt, digest, isRandom } of index.bySuffixHash.get(hash) ?? []) {
      const start = end - length;
      if (start >= 0 && computeDigest(salt, text.slice(start, end)) === digest)
        matches.push({ kind: `value of ${name}`, start, end, isRandom });
    }
  }
  return matches;
}

/** Records the values of those `variables` that look secret. */
export function recordSecrets(home: string, variables: readonly [name: string, value: string | undefined][]): void {
  const nameBySecret = new Map(
    variables.flatMap(([name, value]) => getSecretValues(name, value).map((secret) => [secret, name] as const)),
  );
  const lines = [...nameBySecret].flatMap(([secret, name]) => {
    const isRecorded = findRecordedSecrets(home, secret).some(({ start, end }) => end - start === secret.length);
    return isRecorded ? [] : JSON.stringify(createDigest(name, secret));
  });
  if (lines.length === 0) return;
  // One append, so that concurrent writers need no lock. The first line feed ends a line that a crash left unfinished.
  const content = `\n${lines.join('\n')}`;
  const isSaved = tryAccess(() => {
    appendFileSync(join(home, FILE_NAME), content, { mode: 0o600, flush: true });
    return true;
  });
  if (!isSaved) unsavedLines += content;
}

function createDigest(name: string, secret: string): SecretDigest {
  const salt = process.getBuiltinModule('node:crypto').randomBytes(12).toString('base64');
  const suffixHash = secret.split('').reduce((hash, character) => rollHash(hash, character.charCodeAt(0)), 0);
  const { length } = secret;
  return { name, length, suffixHash, salt, digest: computeDigest(salt, secret), isRandom: hasRandomPart(secret) };
}
