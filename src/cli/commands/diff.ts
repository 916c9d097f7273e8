import { fstatSync } from 'node:fs';
import { visible } from '../../goal/text.ts';
import { describeExcludedChanges, summarizeExcludedChanges } from '../../goal/views/excluded-changes.ts';
import { describeUserFiles } from '../../goal/views/preview-words.ts';
import { type DiffRequest, diff } from '../../operations/inspecting/diff.ts';
import { project } from '../caller.ts';
import { mode } from '../mode.ts';
import { printExactly, result, say } from '../terminal/output.ts';
import { patchView } from '../views/changes.ts';

/** `git apply` refuses a hunk that has no file, so it never writes a placeholder where a secret was. */
const REDACTED_HEADER = '@@ -0,0 +0,0 @@ Secrets are redacted in this patch.\n';

export async function diffCommand(request: DiffRequest): Promise<void> {
  const isToFile = !mode.json && fstatSync(1).isFile();
  const work = await diff(project(), { ...request, exact: isToFile });
  const excluded = summarizeExcludedChanges(work.excluded);
  if (excluded) say(describeExcludedChanges(excluded));
  else if (work.files.length === 0) say('No file has changed.');
  if (work.userFiles.length > 0) say(describeUserFiles(work.userFiles));
  if (mode.json || process.stdout.isTTY) return result(work, ({ patch }) => patchView(patch));
  const exact = work.patch.replace(/\n$/, '');
  // A pipe may end at a terminal, as through `head`, or at `git apply`, which needs the line ends and form feeds.
  const shown = isToFile ? exact : work.patch.replace(/[^\r\f]+|\r(?!\n)/g, visible).replace(/\n$/, '');
  if (shown !== exact) say('Control characters are shown as escapes. For the exact patch, add `> FILE`.');
  if (work.isRedacted) say('Secrets are redacted, so this patch does not apply. For the exact patch, add `> FILE`.');
  printExactly(work.isRedacted ? REDACTED_HEADER + shown : shown);
}
