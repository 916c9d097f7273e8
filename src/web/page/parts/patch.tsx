import type { VNode } from 'preact';
import { count } from '../../../goal/text.ts';
import { describeUserFiles } from '../../../goal/views/preview-words.ts';
import type { FilePatch, MarkedDiff } from '../../../operations/dashboard/marked-diff.ts';
import { Badge } from './marks.tsx';
import { Scroller } from './notices.tsx';

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'place' };
const FILES_OPEN = 8;

export function Patch({ text, label }: { text: string; label: string }): VNode {
  return (
    <Scroller label={label} kind="patch">
      <pre>
        {text
          .replace(/\n$/, '')
          .split('\n')
          .map((line, at) => (
            <span key={at} class={LINE_KINDS[line.charAt(0)]}>
              {`${line}\n`}
            </span>
          ))}
      </pre>
    </Scroller>
  );
}

/** `masked`: the files that made a check pass as the agent left them, and did not count. */
export function Files({
  diff: { files, total, userFiles },
  masked = [],
}: {
  diff: MarkedDiff;
  masked?: string[];
}): VNode {
  const userNote = userFiles.length > 0 && <p class="quiet">{describeUserFiles(userFiles)}</p>;
  if (total === 0) return userNote || <p class="quiet">No file changed.</p>;
  return (
    <div class="stack">
      {files.map((file, at) => (
        <File key={file.path} file={file} isOpen={at < FILES_OPEN} isMasked={masked.includes(file.path)} />
      ))}
      {userNote}
      {total > files.length && (
        <p class="quiet">
          <code>goalseal diff</code> shows {count(total - files.length, 'more file')}.
        </p>
      )}
    </div>
  );
}

function File({ file, isOpen, isMasked }: { file: FilePatch; isOpen: boolean; isMasked: boolean }): VNode {
  return (
    <details class="file" open={isOpen}>
      <summary>
        <code>{file.path}</code>
        {file.isProtected && <Badge look={['plain', 'lock', 'Protected']} />}
        {isMasked && <Badge look={['warn', 'warning', 'Masked: did not count']} />}
        <span class="end quiet">
          {file.note} <span class="good">+{file.added}</span> <span class="bad">−{file.removed}</span>
        </span>
      </summary>
      {file.hunks && <Patch text={file.hunks} label={`Changes to ${file.path}`} />}
      {file.isCut && (
        <p class="quiet">
          Cut short. <code>goalseal diff</code> shows all of it.
        </p>
      )}
    </details>
  );
}
