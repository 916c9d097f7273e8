import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { expireDaily } from '../../tools/expiry.ts';
import { projectKey } from '../../tools/storage.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { writeUnder } from '../../workspace/no-links.ts';
import type { Outcome } from '../conclusion.ts';
import type { WebAccess } from '../reading/web.ts';
import type { Injection, Source } from './record.ts';

const CONSENT = 'web';
const CONSENT_LASTS_MS = 3600_000;

/** Research that an agent has under way, or has finished and no person has answered yet. */
export interface Draft {
  id: string;
  question: string;
  subQuestions: string[];
  web: WebAccess | null;
  sources: Source[];
  injections: Injection[];
  limits: string[];
  outcome: Outcome | null;
}

export function draftsFolder(home: string): string {
  return join(home, 'drafts');
}

/** One project's drafts. They are plain files, since what is deleted from a database stays in its free pages. */
export class Drafts {
  readonly #folder: string;
  readonly #prefix: string;

  constructor({ home, root }: ToolContext) {
    this.#folder = draftsFolder(home);
    this.#prefix = `${projectKey(root).slice(0, 12)}-`;
  }

  /** Oldest first. */
  get ids(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    const own = names.flatMap((name) => (name.startsWith(this.#prefix) ? name.slice(this.#prefix.length) : []));
    return own.filter((name) => name !== CONSENT).sort();
  }

  read(id: string): Draft {
    if (this.ids.includes(id)) return JSON.parse(readFileSync(this.#path(id), 'utf8'));
    throw new Refusal(
      'not_found',
      `No open research has the id "${oneLine(id, 60)}".`,
      'It may have been accepted or declined, and it expires after a week.',
    );
  }

  write(draft: Draft): void {
    this.#put(draft.id, draft);
  }

  remove(id: string): void {
    rmSync(this.#path(id), { force: true });
  }

  /** Leaves a person's consent for the next run that an agent asks for. */
  leaveConsent(access: WebAccess): void {
    this.#put(CONSENT, access);
  }

  /** It serves once. */
  takeConsent(): WebAccess | null {
    const path = this.#path(CONSENT);
    if (!existsSync(path)) return null;
    const access =
      Date.now() - statSync(path).mtimeMs < CONSENT_LASTS_MS ? JSON.parse(readFileSync(path, 'utf8')) : null;
    rmSync(path);
    return access;
  }

  #put(name: string, value: object): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeUnder(this.#folder, this.#prefix + name, JSON.stringify(value));
    expireDaily(this.#folder);
  }

  #path(name: string): string {
    return join(this.#folder, this.#prefix + name);
  }
}

export function draftOf(id: string, question: string): Draft {
  return { id, question, subQuestions: [], web: null, sources: [], injections: [], limits: [], outcome: null };
}
