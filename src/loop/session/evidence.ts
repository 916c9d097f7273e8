import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outcomesIn } from '../../agents/transcripts.ts';
import { weaknessOf } from '../../checks/shell-screen/weakness.ts';
import {
  type Audit,
  type AuditRecord,
  audit,
  type Citation,
  lapsed,
  type ToolResult,
} from '../../goal/session/audit.ts';
import type { Requirements } from '../../goal/session/requirements.ts';
import { verdictOf } from '../../goal/state/state.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import type { Goal } from '../goal.ts';
import type { HostedGoal } from './hosted.ts';

type Edit = AuditRecord['lastEdit'];

export function requirementsIn(goal: Goal): Requirements {
  return goal.document(goal.state.session?.requirements ?? '');
}

/** Holds citations against the results that the hooks recorded, on the files as they were just booked. */
export async function auditCitations(
  hosted: HostedGoal,
  cited: readonly Citation[],
  hasHooks: boolean,
): Promise<Audit> {
  const { goal, files } = hosted;
  const results = resultsOf(hosted);
  const edits = results.flatMap(({ edits, at, subject }): Edit[] => (edits ? [{ at, path: subject }] : []));
  const lastEdit = [...edits, ...(await editsOnDisk(goal))].reduce((last, edit) => (edit.at > last.at ? edit : last), {
    at: 0,
    path: '',
  });
  // Commands are recorded without their secrets, so they are looked for in that form.
  const { requirements } = requirementsIn(goal);
  const citations = cited.map(({ criterion, result }) => ({ criterion, result: redactSecrets(result, goal.env) }));
  const record = { results: hasHooks ? results : null, root: goal.root, lastEdit, weaknessOf };
  const outcome = audit(requirements, citations, record);
  const isKept = (old: Citation): boolean => !outcome.accepted.some(({ criterion }) => criterion === old.criterion);
  files.write('cited', [...(files.read('cited') ?? []).filter(isKept), ...outcome.accepted]);
  return outcome;
}

/** Takes back each mark whose command has failed since, as it can with no file changed. */
export function voidLapsedMarks(hosted: HostedGoal): void {
  const { goal, files, state } = hosted;
  const marked = (files.read('cited') ?? []).filter(({ criterion }) => verdictOf(state, criterion) === 'met');
  if (state.signature || marked.length === 0 || !hosted.isPursued) return;
  const findings = lapsed(marked, { results: resultsOf(hosted), root: goal.root });
  if (findings.length > 0) hosted.execute({ type: 'attest_session', findings, completes: false });
}

function resultsOf({ files, gauge }: HostedGoal): ToolResult[] {
  const outcomes = outcomesIn(gauge);
  return files.results().map((result) => ({ ...result, ok: result.ok ?? outcomes.get(result.callId ?? '') ?? null }));
}

/** No hook sees what a script or a person changes. A file's change time does, and no call can set it back. */
async function editsOnDisk({ root, snapshots, state }: Goal): Promise<Edit[]> {
  const { store } = snapshots;
  const [present, sinceOrigin] = await Promise.all([
    store.changes(EMPTY_TREE, state.snapshot),
    store.changes(state.origin, state.snapshot),
  ]);
  const changedAt = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.ctimeMs;
  // A deletion shows only in the time of the folder that is left.
  const deletedAt = (path: string): number => changedAt(path) ?? deletedAt(dirname(path));
  return [
    ...present.map(({ path }) => ({ path, at: Math.floor(changedAt(join(root, path)) ?? 0) })),
    ...sinceOrigin.flatMap(({ path, after }) =>
      after ? [] : { path, at: Math.floor(deletedAt(dirname(join(root, path)))) },
    ),
  ];
}
