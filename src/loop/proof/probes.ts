import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CheckResult } from '../../checks/run-check.ts';
import type { Site } from '../../checks/site.ts';
import type { Criterion } from '../../goal/contract/contract.ts';
import { messageOf } from '../../goal/refusal.ts';
import type { Finding } from '../../goal/state/evidence.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { parseDuration } from '../../goal/units.ts';
import { isInside } from '../../workspace/paths.ts';

const MAX_FILE_BYTES = 50 * 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 30_000;

type Judgement = Pick<Finding, 'verdict' | 'summary'>;

export interface Past {
  /** The snapshot from which a `fresh` file must differ. */
  began: string;
  /** The actions that have succeeded. Null where there is no record of them. */
  performed: readonly string[] | null;
}

/** Looks at the criteria that need no command: files, addresses and actions. */
export async function probe(site: Site, past: Past): Promise<CheckResult[]> {
  const results = site.contract.criteria.map(async (criterion): Promise<CheckResult[]> => {
    const judgement = await judge(site, criterion, past);
    if (!judgement) return [];
    const finding = { criterion: criterion.id, ...judgement };
    site.watch({ type: 'check_finished', finding });
    return [{ finding, output: '', report: null }];
  });
  return (await Promise.all(results)).flat();
}

async function judge(site: Site, criterion: Criterion, { began, performed }: Past): Promise<Judgement | null> {
  const { file, url, action } = criterion;
  if (file !== undefined) return judgeFile(site, file, criterion, began);
  if (url !== undefined) return judgeAddress(site, url, criterion);
  if (action === undefined) return null;
  if (!performed) return { verdict: 'unverified', summary: `only the ledger knows whether ${action} ran` };
  return performed.includes(action) ? met(`${action} succeeded`) : notMet(`${action} has yet to succeed`);
}

async function judgeFile(
  { root, snapshots }: Site,
  file: string,
  criterion: Criterion,
  began: string,
): Promise<Judgement> {
  const path = join(root, file);
  const stats = existsSync(path) ? statSync(path) : null;
  if (!stats?.isFile()) return notMet(`there is no file ${file}`);
  if (!isInside(root, realpathSync.native(path))) return notMet(`${file} leads out of the project`);
  if (stats.size > MAX_FILE_BYTES) return { verdict: 'unverified', summary: `${file} is over 50 MiB` };
  const text = readFileSync(path, 'utf8');
  if (text.trim() === '') return notMet(`${file} is empty`);
  const isOld = criterion.fresh && text === (await snapshots.store.textAt(began, posix.normalize(file)));
  return isOld ? notMet(`${file} has not been written anew`) : judgeText(text, criterion, `${file} exists`);
}

async function judgeAddress({ signal }: Site, url: string, criterion: Criterion): Promise<Judgement> {
  const [{ fetchWeb }, { decode }] = await Promise.all([
    import('../../sources/web/fetch.ts'),
    import('../../sources/decode.ts'),
  ]);
  const timeoutMs = parseDuration(criterion.timeout ?? '') ?? DEFAULT_TIMEOUT_MS;
  try {
    const { body, charset } = await fetchWeb(url, { isSigned: true, timeoutMs, signal });
    return judgeText(decode(body, charset), criterion, `${new URL(url).host} answers`);
  } catch (error) {
    return notMet(oneLine(messageOf(error), 300));
  }
}

// A line may wrap anywhere, so all white space is alike.
function judgeText(text: string, { contains = [] }: Criterion, found: string): Judgement {
  const tidy = (raw: string): string => raw.normalize().replace(/\s+/g, ' ');
  const [whole, wanted] = [tidy(text), [contains].flat()];
  const missing = wanted.filter((part) => !whole.includes(tidy(part)));
  if (missing.length > 0) return notMet(`${found}, but lacks ${listOf(missing.map((part) => `"${part}"`))}`);
  return met(wanted.length > 0 ? `${found}, with all that it must hold` : found);
}

function met(summary: string): Judgement {
  return { verdict: 'met', summary };
}

function notMet(summary: string): Judgement {
  return { verdict: 'not_met', summary };
}
