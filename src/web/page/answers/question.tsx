import type { VNode } from 'preact';
import { AGENT_STEP } from '../../../goal/state/course.ts';
import { describeLostFiles } from '../../../goal/views/excluded-changes.ts';
import {
  describeAuthorship,
  describeUserFiles,
  formatAuthor,
  keptText,
  lastingText,
  REACHES,
  REWIND_VERBS,
} from '../../../goal/views/preview-words.ts';
import type { StepPreview } from '../../../operations/steering/gate.ts';
import type { Rewind } from '../../../operations/steering/rewind.ts';
import type { Question } from '../../questions.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Caution, Facts } from '../parts/notices.tsx';
import { Files, Patch } from '../parts/patch.tsx';
import { adoption, signing } from './signing.tsx';

type Parts = [title: string, verb: string, body: VNode];

interface Props {
  question: Question;
  digest: string;
  isBusy: boolean;
  onAgree(): void;
  onDecline(): void;
}

export function QuestionDialog({ question, digest, isBusy, onAgree, onDecline }: Props): VNode {
  const [title, verb, body] = partsOf(question);
  const actions = (
    <>
      <span class="quiet small">
        Your answer holds only for what is shown: <code>{digest.slice(0, 12)}</code>
      </span>
      <button type="button" class="end" disabled={isBusy} onClick={onDecline}>
        Not now
      </button>
      <button type="button" class="primary" disabled={isBusy} onClick={onAgree}>
        {isBusy ? 'Working…' : verb}
      </button>
    </>
  );
  return (
    <Dialog title={title} onClose={onDecline} actions={actions}>
      {body}
    </Dialog>
  );
}

function partsOf(question: Question): Parts {
  switch (question.kind) {
    case 'sign':
      return [`${question.preview.amendment ? 'Amend' : 'Sign'} ${question.preview.slug}?`, 'Sign', signing(question)];
    case 'approve':
      return approval(question);
    case 'rewind':
      return [`Rewind ${question.preview.slug} to ${question.preview.target}?`, 'Rewind', rewinding(question.preview)];
    case 'undo': {
      const { what, patch, kept } = question.preview;
      const changes = patch ? <Patch text={patch} label="What will change" /> : <p>No file has to change.</p>;
      return [
        `Take back ${what}?`,
        'Take it back',
        <>
          {changes}
          {keptNotice(kept)}
        </>,
      ];
    }
  }
}

function approval({ preview, work }: Extract<Question, { kind: 'approve' }>): Parts {
  const files = <Files diff={work} />;
  if ('dispute' in preview) {
    return [
      'Adopt the changed tests?',
      'Adopt',
      <>
        <p class="words">{preview.dispute}</p>
        {adoption(preview.adopts)}
      </>,
    ];
  }
  if ('questions' in preview) {
    return [
      'Confirm this?',
      'Confirm',
      <>
        {preview.questions.map(({ id, ask }) => (
          <strong key={id} class="words">
            {ask}
          </strong>
        ))}
        {files}
      </>,
    ];
  }
  if ('spec' in preview) {
    const { strategy, specification, slices } = preview.spec;
    const numbered = slices.map((slice, at) => `${at + 1}. ${slice}`).join('\n');
    return [
      'Approve the specification?',
      'Approve',
      <Facts of={{ Strategy: strategy, Spec: specification, Slices: numbered }} />,
    ];
  }
  const { action } = preview.step;
  return [
    `Approve ${action === AGENT_STEP ? "the agent's next turn" : action}?`,
    'Approve',
    <>
      {stepFacts(preview)}
      {files}
    </>,
  ];
}

function stepFacts({ step, work, undo, rollback, scripts, risks }: StepPreview): VNode {
  return (
    <Facts
      of={{
        Reach: REACHES[step.reach],
        'Will run': work && <code>{work}</code>,
        'As signed': scripts[0] && `${scripts.join(', ')}: changed since, and the signed version runs`,
        'To undo': undo && <code>{undo}</code>,
        Rollback: rollback,
        Risks: risks.map(({ risk, severity }) => `${severity}: ${risk}`).join('\n'),
        Digest: (
          <>
            <code>{step.digest.slice(0, 16)}</code> One run, on these files only
          </>
        ),
      }}
    />
  );
}

function rewinding({ files, modes, kept, lost, userFiles, lasting }: Rewind): VNode {
  return (
    <>
      <p>{describeAuthorship(files)} A rewind can itself be undone.</p>
      <ul>
        {files.map((file) => (
          <li key={file.path}>
            {REWIND_VERBS[file.change]} <code>{file.path}</code>
            {formatAuthor(file)}
          </li>
        ))}
        {modes.map(({ path, mode }) => (
          <li key={path}>
            chmod {mode} <code>{path}</code>
          </li>
        ))}
      </ul>
      {keptNotice(kept)}
      {lost.length > 0 && <Caution>{describeLostFiles(lost)}</Caution>}
      {userFiles.length > 0 && <p>{describeUserFiles(userFiles)}</p>}
      {lasting.map((step) => (
        <Caution key={step.iteration}>{lastingText(step)}</Caution>
      ))}
    </>
  );
}

function keptNotice(kept: string[]): VNode | false {
  return kept.length > 0 && <Caution>{keptText(kept)}</Caution>;
}
