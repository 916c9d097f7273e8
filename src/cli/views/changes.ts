import type { PendingChanges } from '../../checks/seal/pending.ts';
import { count, listOf, visible } from '../../goal/text.ts';
import { describeLostFiles } from '../../goal/views/excluded-changes.ts';
import {
  describeAuthorship,
  describeUserFiles,
  formatAuthor,
  keptText,
  lastingText,
  REWIND_VERBS,
} from '../../goal/views/preview-words.ts';
import type { ApprovalPreview } from '../../operations/steering/answer.ts';
import type { Rewind } from '../../operations/steering/rewind.ts';
import { indent, lines, paint } from '../terminal/output.ts';
import { gateView } from './gate.ts';

const LINE_COLOURS = { '+': 'green', '-': 'red', '@': 'cyan' } as const;
const FILES_SHOWN = 40;

export function patchView(patch: string): string {
  return visible(patch.replaceAll('\r\n', '\n').trimEnd()).replace(/^[-+@].*/gm, (line) =>
    paint(LINE_COLOURS[line[0] as keyof typeof LINE_COLOURS], line),
  );
}

export function adoptionView({ files, patch, ignored, tests }: PendingChanges): string {
  return lines(
    files.length > 0 &&
      `${paint('bold', 'These changes to protected files will count from now on:')}\n${patchView(patch)}`,
    ignored.length > 0 &&
      `${paint('bold', 'These ignored files will count as they now stand:')} ${listOf(ignored, 50)}`,
    tests.length > 0 && `${paint('bold', 'These tests will no longer have to run:')} ${listOf(tests, 50)}`,
  );
}

export function approvalView(preview: ApprovalPreview, branch?: string): string {
  if ('dispute' in preview) return `${visible(preview.dispute)}\n\n${adoptionView(preview.adopts)}`;
  if (!('questions' in preview)) return gateView(preview);
  const { slug, questions, changes } = preview;
  const where = branch ? `The work is on the branch ${branch}.` : `\`goalseal diff ${slug}\` shows the work.`;
  return lines(
    changes ? `${patchView(changes)}\n${where}\n` : 'No file has changed.\n',
    ...questions.map(({ id, ask }) => `${paint('bold', id)}  ${visible(ask)}`),
  );
}

export function rewindPreview(rewind: Rewind): string {
  const { slug, target, files, modes } = rewind;
  const known = [
    ...files.filter(({ author }) => author !== 'unknown').map(formatRewoundFile),
    ...modes.map(({ path, mode }) => `${`chmod ${mode}`.padEnd(10)}  ${path}`),
  ];
  // Each of these may hold the user's work, so none is left out.
  const unknown = files.filter(({ author }) => author === 'unknown').map(formatRewoundFile);
  return lines(
    `Rewinding ${slug} to ${target} will:`,
    indent([...unknown, ...known.slice(0, FILES_SHOWN)].join('\n')),
    known.length > FILES_SHOWN && `  and ${known.length - FILES_SHOWN} more`,
    unknown.length > 0 && describeAuthorship(files),
    ...listRemaining(rewind),
  );
}

export function rewindView(rewind: Rewind): string {
  const { slug, target, files, modes } = rewind;
  const modePaths = modes.map(({ path }) => path);
  const modesLine = modes.length > 0 && `Restored the mode of ${listOf(modePaths, 20)}.`;
  if (files.length === 0)
    return lines(modesLine || `Nothing needs to change to reach ${target}.`, ...listRemaining(rewind));
  return lines(
    `Rewound ${count(files.length, 'file')} to ${target}. \`goalseal rewind ${slug} --undo\` takes that back.`,
    modesLine,
  );
}

function formatRewoundFile(file: Rewind['files'][number]): string {
  return `${REWIND_VERBS[file.change].padEnd(10)}  ${file.path}${formatAuthor(file)}`;
}

/** What a rewind leaves as it is. */
function listRemaining({ kept, lost, userFiles, lasting }: Rewind): (string | false)[] {
  return [
    kept.length > 0 && keptText(kept),
    lost.length > 0 && describeLostFiles(lost),
    userFiles.length > 0 && describeUserFiles(userFiles),
    ...lasting.map(lastingText),
  ];
}
