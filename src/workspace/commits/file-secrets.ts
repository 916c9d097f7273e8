import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Match } from '../../guard/rules.ts';
import type { OwnGit } from '../own-git.ts';
import { hasSecretName } from '../secret-files.ts';

const CHUNK_BYTES = 4 * 1024 * 1024;
/** Longer than any match of the guard, so that none is lost between two chunks. */
const OVERLAP_BYTES = 32 * 1024;
/** The guard infers these kinds from context, and tests are full of made-up values that have the same form. */
const INFERRED_KINDS = new Set(['password', 'token', 'JSON web token']);
const TEST_DATA_PATH =
  /(?:^|[/._-])(?:tests?|testdata|conftest|specs?|e2e|fixtures?|mocks?|seeds?|snap|examples?|samples?)(?:$|[/._-])/i;
const CAMEL_CASE_TEST_PATH = /[a-z]Tests?(?:\.\w+$|\/)/;
/** Such as the password "postgres" of a development database. */
const PLAIN_WORD = /^[a-z]{1,11}$/;

export type SecretFinder = (text: string) => Match[];

export interface FileSecret {
  kind: string;
  /** One line of the value, to look it up in a commit. */
  searchText: string;
}

/** The secrets in a file's content. In test data and binary files, only those that cannot be made up count. */
export function findFileSecrets(path: string, content: Buffer, findSecrets: SecretFinder): FileSecret[] {
  const encoding = content[0] === 0xff && content[1] === 0xfe ? 'utf16le' : 'utf8';
  const isBinary = encoding === 'utf8' && content.subarray(0, 8000).includes(0);
  const isTestData = TEST_DATA_PATH.test(path) || CAMEL_CASE_TEST_PATH.test(path);
  // `.env.test` is test data, and `tests/.env` may well be real.
  const isCredentialFile = hasSecretName(path) && !TEST_DATA_PATH.test(posix.basename(path));
  if (isCredentialFile && isBinary && !isTestData) return [{ kind: 'key store', searchText: hash('sha256', content) }];
  const secrets = new Map<string, FileSecret>();
  for (let offset = 0; offset < content.length; offset += CHUNK_BYTES) {
    const text = content.toString(encoding, offset, offset + CHUNK_BYTES + OVERLAP_BYTES);
    for (const { kind, start, end } of findSecrets(text)) {
      const value = text.slice(start, end);
      const isInferred = (): boolean =>
        INFERRED_KINDS.has(kind) && findSecrets(value).every((inner) => INFERRED_KINDS.has(inner.kind));
      const mayBeMadeUp = !isCredentialFile && (isBinary || isTestData || PLAIN_WORD.test(value));
      if (!secrets.has(value) && !(mayBeMadeUp && isInferred()))
        secrets.set(value, { kind, searchText: getSearchText(value) });
    }
  }
  return [...secrets.values()];
}

/** The last of the longest lines. The first line of a private key's body is the same for all keys of its type. */
function getSearchText(value: string): string {
  return value.split(/[\r\n\0]/).reduce((longest, line) => (line.length >= longest.length ? line : longest), '');
}

/** Those of `secrets` that no file in `commits` holds. To edit, move or copy a tracked fixture discloses nothing. */
export async function filterNewSecrets<Secret extends FileSecret>(
  git: OwnGit,
  commits: readonly string[],
  secrets: Secret[],
): Promise<Secret[]> {
  if (secrets.length === 0) return [];
  const input = [...new Set(secrets.map(({ searchText }) => searchText))].join('\n');
  const options = ['-F', '-h', '-o', '-a', '--no-color', '--no-recurse-submodules', '-f', '-'];
  const { stdout } = await git.run(['grep', ...options, ...commits, '--'], { input, accept: (code) => code === 1 });
  const committedText = stdout.toString();
  return secrets.filter(({ searchText }) => !committedText.includes(searchText));
}
