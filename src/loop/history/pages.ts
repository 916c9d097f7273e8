import { fenced, inline, page, table } from '../../goal/markup.ts';
import type { Documents } from '../../goal/state/documents.ts';
import { nameOf } from '../../goal/state/standing.ts';
import type { GoalState } from '../../goal/state/state.ts';
import { count, firstBytes, listOf } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { viewOf } from '../../goal/views/view.ts';
import { isEventful, type Story } from './story.ts';
import { tellAct, tellOption, tellPlan, tellProvenance, tellProvider } from './telling.ts';

const SIGNAL_BYTES = 4000;

export function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${inline(line)}`).join('\n');
}

function numbered(lines: readonly string[]): string {
  return lines.map((line, at) => `${at + 1}. ${inline(line)}`).join('\n');
}

/** The trail's pages for one iteration, by their path in the goal's folder. */
export function pagesOf(story: Story): Record<string, string> {
  const { iteration, phases, calls, verdicts } = story;
  const { observe, orient, spec, decide, review } = phases;
  const name = `${String(iteration).padStart(4, '0')}.md`;
  const stamp = observe && new Date(observe.at).toISOString().replace(/[:.]/g, '-');
  const isWorthAPage = isEventful(story) || (observe?.document.gaps.length ?? 0) > 0;
  return {
    ...(observe &&
      isWorthAPage && { [`observations/${stamp}.md`]: observationPage(story, observe.document, observe.at) }),
    ...(orient && { 'orientation.md': orientationPage(iteration, orient) }),
    ...(spec && { 'specification.md': specPage(spec.document) }),
    ...(decide && { [`decisions/${name}`]: decisionPage(story, decide) }),
    ...(calls.length > 0 && { [`actions/${name}`]: actionPage(story) }),
    ...((review || verdicts.length > 0) && { [`reviews/${name}`]: reviewPage(story) }),
  };
}

function observationPage(
  { iteration, signals }: Story,
  { signals: total, gaps }: Documents['observe'],
  at: number,
): string {
  return page([
    `# Observed at ${formatTime(at)}`,
    `${count(total, 'new signal')} for iteration ${iteration}.${total > signals.length ? ` The first ${signals.length} are shown.` : ''}`,
    bullets(gaps.map(({ source, problem }) => `Gap in ${source}: ${problem}`)),
    ...signals.flatMap((signal) => [
      `## ${signal.id}: ${inline(signal.title)}`,
      inline(`${tellProvenance(signal)}. Digest ${signal.digest.slice(0, 12)}.`),
      signal.text && fenced(firstBytes(signal.text, SIGNAL_BYTES)),
    ]),
  ]);
}

function orientationPage(iteration: number, { provider, document }: NonNullable<Story['phases']['orient']>): string {
  return page([
    `# Orientation for iteration ${iteration}`,
    inline(`By ${tellProvider(provider)}.`),
    inline(document.summary),
    numbered(document.claims.map(({ text, cites }) => `${text} (${cites.join(', ')})`)),
  ]);
}

function specPage({ strategy, specification, slices }: Documents['spec']): string {
  return page(['# Strategy', fenced(strategy), '# Specification', fenced(specification), '# Slices', numbered(slices)]);
}

function decisionPage(
  { iteration, plans, phases }: Story,
  { provider, document }: NonNullable<Story['phases']['decide']>,
): string {
  return page([
    `# Decision for iteration ${iteration}`,
    inline(`By ${tellProvider(provider)}.`),
    ...plans.map((plan) => inline(tellPlan(plan))),
    numbered(document.options.map(tellOption)),
    bullets((phases.risk?.document.risks ?? []).map(({ risk, severity }) => `Risk (${severity}): ${risk}`)),
  ]);
}

function actionPage({ iteration, calls, act, problem }: Story): string {
  const rows = calls.map((call) => [
    formatTime(call.beganAt),
    call.phase,
    tellAct(call, call === act ? problem : null),
    call.said,
  ]);
  return page([`# Actions of iteration ${iteration}`, table(['Began', 'Phase', 'What happened', 'Last words'], rows)]);
}

function reviewPage({ iteration, verdicts, phases: { review }, standing }: Story): string {
  const rows = verdicts.map(({ criterion, verdict, strength, summary }) => [criterion, verdict, strength, summary]);
  return page([
    `# Review of iteration ${iteration}`,
    rows.length > 0 && table(['Criterion', 'Verdict', 'Strength', 'Evidence'], rows),
    review
      ? inline(`By ${tellProvider(review.provider)}. Next: ${review.document.next}. ${review.document.reason}`)
      : null,
    standing && inline(`Then: ${nameOf(standing)}. ${standing.detail}`),
  ]);
}

export function statePage(state: GoalState): string {
  const view = viewOf(state);
  const criteria = view.criteria.map(({ id, verdict, strength, summary }) => [id, verdict, strength ?? '', summary]);
  const attempts = state.attempts.map(({ iteration, changed, said, outcome }) => [
    String(iteration),
    listOf(changed.paths, 5, changed.total),
    said,
    outcome ?? '',
  ]);
  return page([
    `# ${inline(view.slug)}`,
    inline(view.title),
    `**${nameOf(view)}** as of ${view.updatedAt}. ${inline(view.detail)}`.trimEnd(),
    table(['Criterion', 'Verdict', 'Strength', 'Evidence'], criteria),
    `Cost: ${inline(view.cost)}.`,
    view.isolation && `Agent: ${inline(`${view.agent}. ${view.isolation.summary}`)}`,
    attempts.length > 0 && '## Latest iterations',
    attempts.length > 0 && table(['Iteration', 'Changed', 'The agent said', 'The checks said'], attempts),
    view.next && `Next: ${view.next}`,
  ]);
}
