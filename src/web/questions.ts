import { randomUUID } from 'node:crypto';
import { Refusal } from '../goal/refusal.ts';
import { digestOf } from '../ledger/digest.ts';
import { headOf, requireUnchanged } from '../operations/dashboard/goal-page.ts';
import type { MarkedDiff } from '../operations/dashboard/marked-diff.ts';
import type { SigningPreview } from '../operations/running/sign.ts';
import type { ApprovalPreview } from '../operations/steering/answer.ts';
import type { Rewind } from '../operations/steering/rewind.ts';
import type { UndoPreview } from '../tools/undo/undo.ts';
import type { Subject } from './handler.ts';

const PATIENCE_MS = 30 * 60_000;

export type Question =
  | { kind: 'sign'; preview: SigningPreview; changes: string | null }
  | { kind: 'approve'; preview: ApprovalPreview; work: MarkedDiff }
  | { kind: 'rewind'; preview: Rewind }
  | { kind: 'undo'; preview: UndoPreview };

/** Shows the person a question. It returns once they agree, and throws if they do not. */
export type Ask = (question: Question) => Promise<void>;

/** A question to show, or a sentence on what was done. */
export type Reply = { question: Question; digest: string } | { done: string };

/**
 * The page's counterpart of a terminal's prompt. An operation that asks for consent waits here, holding exactly what
 * was shown, until an answer names the digest of that.
 */
export class Questions {
  readonly #open = new Map<string, (agrees: boolean) => Promise<string>>();

  /** Runs `work` as far as its question, or to its end if it has none. */
  begin({ project, slug }: Subject, work: (ask: Ask) => Promise<string>): Promise<Reply> {
    return new Promise((reply, fail) => {
      const ask: Ask = async (question) => {
        const head = headOf(project, slug);
        // Two tabs may show the same question, and each has an operation of its own waiting.
        const digest = digestOf(JSON.stringify([head, question, randomUUID()]));
        reply({ question, digest });
        const agrees = await this.#answerTo(digest, () => finished);
        if (!agrees) throw new Refusal('declined', 'You did not agree, so nothing was done.', '');
        requireUnchanged(project, slug, head);
      };
      const finished: Promise<string> = work(ask);
      finished.then((done) => reply({ done }), fail);
    });
  }

  async agree(digest: string): Promise<Reply> {
    const answer = this.#open.get(digest);
    if (answer) return { done: await answer(true) };
    throw new Refusal('not_found', 'That question is no longer open.', 'Look again, and then answer.');
  }

  decline(digest: string): void {
    this.#open.get(digest)?.(false);
  }

  #answerTo(digest: string, outcome: () => Promise<string>): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.decline(digest), PATIENCE_MS).unref();
      this.#open.set(digest, (agrees) => {
        clearTimeout(timer);
        this.#open.delete(digest);
        resolve(agrees);
        return outcome();
      });
    });
  }
}
