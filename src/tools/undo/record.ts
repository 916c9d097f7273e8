import { posix, resolve } from 'node:path';
import ignore from 'ignore';
import { oneLine } from '../../goal/text.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { ModeTable } from '../../workspace/mode-table.ts';
import type { Change, ObjectStore } from '../../workspace/object-store.ts';
import { projectPath, realPathOf } from '../../workspace/paths.ts';
import type { ToolContext } from '../tool.ts';
import { expireDaily } from './expire.ts';
import { withHistory } from './history.ts';
import { completeInterruptedUndo } from './interrupted.ts';

/** A tool call that may have changed files. */
export interface EditCall {
  /** The same before and after the call, and different for calls that overlap. */
  id: string;
  /** What a person would know it by, such as the command. */
  label: string;
  /** What `rewind_task` takes back where no goal is at work, such as the host's conversation. */
  task?: string;
  /** The files that it writes, if that is known. Whatever else changed meanwhile is then not laid to it. */
  paths?: readonly string[];
}

/** Call it before a tool that may change files. A call that never ends leaves nothing to undo. */
export function beforeEdit(context: ToolContext, id: string): Promise<void> {
  return withHistory(context, async (history) => {
    const { journal, snapshots } = history;
    await expireDaily(history);
    await completeInterruptedUndo(history);
    // The first snapshot also takes in the files that are committed although an ignore rule matches them.
    const snapshot = snapshots.isEmpty ? (await snapshots.takeForSigning()).snapshot : await snapshots.take();
    await new ModeTable(snapshots.store).recordBeforeTurn(snapshot);
    journal.open(id, snapshot);
  });
}

/** Call it after the tool, also if that failed. Records what it changed as one edit, and gives those paths. */
export function afterEdit(context: ToolContext, { id, label, task, paths }: EditCall): Promise<string[]> {
  const written = paths?.map((path) => projectPath(context.root, realPathOf(resolve(context.root, path))));
  return withHistory(context, async ({ journal, snapshots }) => {
    const { store } = snapshots;
    const call = journal.close(id);
    if (!call) return [];
    let { snapshot: base, seq } = call;
    for (;;) {
      // What overlapping calls have recorded is theirs.
      for (const other of journal.since(seq)) {
        base = await store.edit(base, await store.changes(other.from, other.to));
        seq = other.seq;
      }
      const to = await snapshots.take();
      new ModeTable(store).recordAfterTurn();
      const back = await store.changes(to, base);
      const wasIgnored = await formerIgnoreRules(store, back);
      const own = back.filter(({ path, after }) => (written?.includes(path) ?? true) && (after || !wasIgnored(path)));
      if (own.length === 0) return [];
      const edit = {
        task: context.goal ?? task ?? '',
        kind: 'edit',
        label: oneLine(redactSecrets(label, context.env), 120),
        from: own.length === back.length ? base : await store.edit(to, own),
        to,
      } as const;
      if (journal.appendAfter(seq, edit)) return own.map(({ path }) => path);
    }
  });
}

/** A file that a changed .gitignore brings into view looks new, and undo must not delete it. */
async function formerIgnoreRules(store: ObjectStore, back: Change[]): Promise<(path: string) => boolean> {
  const former: { folder: string; rules: ignore.Ignore }[] = [];
  for (const { path, after } of back) {
    if (posix.basename(path) !== '.gitignore' || !after) continue;
    const rules = ignore({ ignorecase: false, allowRelativePaths: true });
    rules.add(new TextDecoder().decode(await store.read(after.object)));
    former.push({ folder: path.slice(0, -'.gitignore'.length), rules });
  }
  return (path) =>
    former.some(({ folder, rules }) => path.startsWith(folder) && rules.ignores(path.slice(folder.length)));
}
