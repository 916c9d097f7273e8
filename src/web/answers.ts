import * as z from 'zod';
import { contractChanges } from '../goal/contract/amendment.ts';
import { nameOf } from '../goal/state/standing.ts';
import { count } from '../goal/text.ts';
import { requireUnchanged } from '../operations/dashboard/goal-page.ts';
import { markedDiff } from '../operations/dashboard/marked-diff.ts';
import type { GoalStatus } from '../operations/inspecting/status.ts';
import { sign } from '../operations/running/sign.ts';
import { type ApprovalPreview, approve, reject } from '../operations/steering/answer.ts';
import { cancel } from '../operations/steering/cancel.ts';
import { revoke, settle } from '../operations/steering/gate.ts';
import { pause } from '../operations/steering/pause.ts';
import { rewind } from '../operations/steering/rewind.ts';
import { skip } from '../operations/steering/skip.ts';
import { stop } from '../operations/steering/stop.ts';
import { undoEdits } from '../operations/tools/undo.ts';
import { describeUndone } from '../tools/undo/undo.ts';
import { runInBackground } from './background.ts';
import { handlersOf, type Subject } from './handler.ts';
import type { Ask } from './questions.ts';

const handler = handlersOf<Subject & { ask: Ask }>();

const criteria = z.array(z.string()).max(200);
const words = z.string().optional();
/** The head that the page showed. An answer that asks a question is bound by that question instead. */
const seen = z.string();

const watch = (): void => {};
const outcome = (goal: GoalStatus): string => `${goal.slug} is ${nameOf(goal)}. ${goal.detail}`.trim();

/** The files that an approval will name. They may have changed again by the time that their diff is made. */
function snapshotIn(preview: ApprovalPreview): string | undefined {
  if ('step' in preview) return preview.step.snapshot;
  return 'questions' in preview ? preview.snapshot : undefined;
}

/** What a person may do from the page. Each is the operation that the command of the same name calls. */
export const ANSWERS = {
  sign: handler({}, ({ project, slug, ask }) =>
    sign(project, {
      slug,
      watch,
      consent: (preview) =>
        ask({
          kind: 'sign',
          preview,
          changes: preview.amendment && contractChanges(preview.amendment.previous, preview.contract),
        }),
    }).then(outcome),
  ),
  approve: handler({ criteria }, ({ project, slug, ask }, { criteria }) =>
    approve(project, {
      slug,
      criteria,
      watch,
      consent: async (preview) =>
        ask({ kind: 'approve', preview, work: await markedDiff(project, slug, { upTo: snapshotIn(preview) }) }),
    }).then(outcome),
  ),
  rewind: handler(
    { to: z.union([z.enum(['start', 'best', 'undo']), z.int().min(0)]) },
    async ({ project, slug, ask }, { to }) => {
      const { files, target } = await rewind(project, {
        slug,
        to,
        consent: (preview) => ask({ kind: 'rewind', preview }),
      });
      return files.length > 0
        ? `Rewound ${count(files.length, 'file')} to ${target}.`
        : `Nothing needs to change to reach ${target}.`;
    },
  ),
  undo: handler({ reach: z.enum(['edit', 'undo']) }, ({ project, slug, ask }, { reach }) =>
    undoEdits(project, reach, { slug, consent: (preview) => ask({ kind: 'undo', preview }) }).then(describeUndone),
  ),
  settle: handler({ seen, happened: z.boolean() }, ({ project, slug }, { seen, happened }) => {
    requireUnchanged(project, slug, seen);
    return settle(project, { slug, happened }).then(outcome);
  }),
  reject: handler({ seen, criteria, reason: words }, ({ project, slug }, { seen, ...request }) => {
    requireUnchanged(project, slug, seen);
    return reject(project, { slug, ...request }).then(outcome);
  }),
  skip: handler({ seen }, ({ project, slug }, { seen }) => {
    requireUnchanged(project, slug, seen);
    return skip(project, slug).then(outcome);
  }),
  cancel: handler({ seen, reason: words }, ({ project, slug }, { seen, reason }) => {
    requireUnchanged(project, slug, seen);
    return cancel(project, { slug, reason }).then(outcome);
  }),
  run: handler({ seen }, ({ project, slug }, { seen }) => runInBackground(project, { command: 'run', slug, seen })),
  resume: handler({ seen, note: words }, ({ project, slug }, request) =>
    runInBackground(project, { command: 'resume', slug, ...request }),
  ),
  // These only take authority away, so they hold whatever has happened meanwhile.
  revoke: handler({}, ({ project, slug }) =>
    revoke(project, { slug }).then(({ authority }) => `Authority: ${authority}.`),
  ),
  pause: handler({}, ({ project, slug }) => pause(project, slug).then(outcome)),
  stop: handler({}, ({ project, slug }) => stop(project, slug).then(outcome)),
};

export type Answers = typeof ANSWERS;
