import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { needsPerson } from '../../../goal/views/health.ts';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import { report } from '../data.ts';
import { Said } from '../goal/work.tsx';
import { Prose } from '../parts/notices.tsx';
import { dateOf } from '../parts/time.tsx';
import { AnswerButton } from './answering.tsx';
import { Confirmations } from './confirmations.tsx';
import { RewindButton, Words } from './controls.tsx';

const HEADLINES: Record<string, string> = {
  draft: 'Nothing runs until you sign',
  ready: 'Ready to run',
  paused: 'Paused',
  cancelled: 'Cancelled',
  confirmation: 'This is for you to judge',
  approval: 'A step waits for your approval',
  unknown_effect: 'Find out whether this happened',
  blocked: 'It needs your answer',
  disputed: 'The checks are in dispute',
  until: 'Waiting for its time',
  budget: 'Out of budget',
  stalled: 'The work has stalled',
  stopped: 'Stopped',
  interrupted: 'The run was interrupted',
  scope: 'The agent went outside its scope',
  agent_failed: 'The agent could not work',
};

const HINT = 'A hint for the agent, if you have one';

/** What the goal waits for, and the answers to that. */
export function Request({ page }: { page: GoalPage }): VNode {
  const { status, reason, detail, until, slug, fileDiffers } = page;
  const headline = isInHost(page) ? 'It lives in an agent host' : HEADLINES[reason ?? status];
  return (
    <>
      {headline && (
        <section class={`request stack ${needsPerson(page) ? 'urgent' : ''}`} aria-label="What it waits for">
          <h2>{headline}</h2>
          {(detail || until) && (report || reason !== 'confirmation') && (
            <p class="words">{[until && `Until ${dateOf(until)}.`, detail].join(' ').trim()}</p>
          )}
          {status === 'halted' && <LastWords page={page} />}
          {!report && <Answers key={reason ?? status} page={page} />}
        </section>
      )}
      {fileDiffers && !report && status !== 'done' && status !== 'cancelled' && (
        <section class="request line" aria-label="Amendment">
          <p>
            <code>goals/{slug}/goal.yaml</code> differs from the signed contract, which governs until you sign again.
          </p>
          {status !== 'running' && (
            <AnswerButton name="sign" input={{}} kind="end">
              Review the amendment…
            </AnswerButton>
          )}
        </section>
      )}
    </>
  );
}

/** The rule that halted a run seldom says what went wrong. The agent often has. */
function LastWords({ page: { timeline, detail } }: { page: GoalPage }): VNode | null {
  const { turn, iteration = 0 } = timeline.columns.findLast(({ turn }) => turn?.said) ?? {};
  return turn && !detail.includes(turn.said) ? <Said words={turn.said} when={`iteration ${iteration}`} /> : null;
}

function isInHost({ isHosted, status, signed }: GoalPage): boolean {
  return isHosted && (status === 'running' || (status === 'ready' && !signed));
}

function Answers({ page }: { page: GoalPage }): VNode | null {
  const { status, reason, head: seen, bestIteration, next } = page;
  const [words, setWords] = useState('');
  const withWords = (label: string, buttons: ComponentChildren): VNode => (
    <>
      <Words label={label} value={words} onInput={setWords} />
      <div class="line">{buttons}</div>
    </>
  );
  const resume = (label: string): VNode => (
    <AnswerButton name="resume" input={{ seen, note: words }} kind="primary">
      {label}
    </AnswerButton>
  );
  if (isInHost(page)) {
    return (
      <div class="line">
        <p>
          <Prose text={next ?? ''} />
        </p>
        {!page.signed && (
          <AnswerButton name="sign" input={{}} kind="end">
            Review and sign…
          </AnswerButton>
        )}
      </div>
    );
  }
  switch (reason ?? status) {
    case 'cancelled':
      return null;
    case 'draft':
      return (
        <div>
          <AnswerButton name="sign" input={{}} kind="primary">
            Review and sign…
          </AnswerButton>
        </div>
      );
    case 'ready':
      return (
        <div>
          <AnswerButton name="run" input={{ seen }} kind="primary">
            Run
          </AnswerButton>
        </div>
      );
    case 'confirmation':
      return (
        <>
          <Confirmations page={page} reason={words} />
          <Words label="If you reject, say why. The agent is told." value={words} onInput={setWords} />
        </>
      );
    case 'disputed':
      return withWords(
        'If you uphold the checks, say why. The agent is told.',
        <>
          <AnswerButton name="approve" input={{ criteria: [] }} kind="primary">
            Review the changed tests…
          </AnswerButton>
          <AnswerButton name="reject" input={{ seen, criteria: [], reason: words }}>
            Uphold the checks
          </AnswerButton>
        </>,
      );
    case 'approval':
      return withWords(
        'If you reject, say why.',
        <>
          <AnswerButton name="approve" input={{ criteria: [] }} kind="primary">
            Review and approve…
          </AnswerButton>
          <AnswerButton name="reject" input={{ seen, criteria: [], reason: words }}>
            Reject
          </AnswerButton>
        </>,
      );
    case 'unknown_effect':
      return (
        <div class="line">
          <code>{page.contract.actions?.find(({ id }) => id === page.pending?.action)?.run}</code>
          <AnswerButton name="settle" input={{ seen, happened: true }} kind="end">
            It happened
          </AnswerButton>
          <AnswerButton name="settle" input={{ seen, happened: false }}>
            It did not happen
          </AnswerButton>
        </div>
      );
    case 'blocked':
      return withWords('Your reply', resume('Reply and resume'));
    case 'budget':
      if (page.isBudgetRaised) return withWords(HINT, resume('Resume'));
      return (
        <div class="line">
          <p>
            To raise it, edit <code>goals/{page.slug}/goal.yaml</code> and sign the amendment.
          </p>
          {/* An occurrence of a series gets as much again, for example. */}
          {page.meters.every(({ share }) => (share ?? 0) < 1) && <span class="end">{resume('Resume')}</span>}
        </div>
      );
    default:
      return withWords(
        HINT,
        <>
          {resume(reason === 'scope' ? 'Accept it and resume' : 'Resume')}
          {reason === 'stalled' && bestIteration !== null && (
            <RewindButton to="best" label="Rewind to the best iteration…" />
          )}
        </>,
      );
  }
}
