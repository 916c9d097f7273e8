import type { VNode } from 'preact';
import type { HorizonView, MilestoneView } from '../../../goal/horizon/view.ts';
import { report } from '../data.ts';
import { Badge, type Look, Mark } from '../parts/marks.tsx';
import { Caution, Panel } from '../parts/notices.tsx';
import { dayOf } from '../parts/time.tsx';

/** A projection may lie centuries off. The line then ends this many times the horizon's own length after its start. */
const LONGEST_OVERRUN = 2;

type Time = string | number;

/** Milestones and drift on one time line. The lanes only picture what the words beside them say. */
export function Horizon({ horizon }: { horizon: HorizonView }): VNode {
  const { startedAt, target, projected, met, milestones, drift, assumptions } = horizon;
  const ms = (time: Time): number => new Date(time).getTime();
  const now = report?.madeAt ?? Date.now();
  const start = Math.min(ms(startedAt), ms(target), ...milestones.flatMap(({ target }) => (target ? ms(target) : [])));
  const end = Math.max(now, ms(target), Math.min(ms(projected ?? 0), start + (ms(target) - start) * LONGEST_OVERRUN));
  const share = (time: Time): number => Math.max(0, Math.min(100, (100 * (ms(time) - start)) / (end - start || 1)));
  const span = (from: Time, to: Time, kind: string): VNode | null =>
    ms(to) > ms(from) ? (
      <span class={`span ${kind}`} style={{ left: `${share(from)}%`, width: `${share(to) - share(from)}%` }} />
    ) : null;
  const point = (time: Time, kind: string): VNode => (
    <span class={`point ${kind}`} style={{ left: `${share(time)}%` }} />
  );
  const lane = (look: Look, name: string, words: string, ...drawn: (VNode | null)[]): VNode => (
    <li key={name + words}>
      <Mark look={look} />
      <div>
        <strong>{name}</strong>
        <p class="quiet small words">{words}</p>
      </div>
      <div class="lane" aria-hidden="true">
        {drawn}
        {point(now, 'today')}
      </div>
    </li>
  );
  const isLate = projected !== null && ms(projected) > ms(target);
  return (
    <Panel
      title="Horizon"
      aside={
        <span class="quiet small">
          {met} of {milestones.length} milestones met
        </span>
      }
    >
      <ol class="lanes">
        {milestones.map((milestone) => {
          const { id, title, metAt, target: own } = milestone;
          const due = own ?? target;
          const look: Look = metAt
            ? ['good', 'check', 'Met']
            : now > ms(due)
              ? ['bad', 'clock', 'Overdue']
              : ['plain', 'ring', 'Open'];
          return lane(
            look,
            title || id,
            wordsOn(milestone, look),
            span(start, metAt ?? due, metAt ? 'good' : 'plain'),
            metAt ? null : span(due, now, 'bad late'),
            point(due, 'due'),
          );
        })}
        {lane(
          isLate ? ['warn', 'warning', ''] : ['plain', 'seal', ''],
          'Finish',
          `Due ${dayOf(target)}${projected ? `; ${dayOf(projected)} at this rate` : ''}`,
          span(start, isLate ? target : (projected ?? target), 'plain'),
          projected ? span(target, projected, 'warn late') : null,
          point(target, 'due'),
        )}
        {assumptions.map(
          ({ number, refuted }) =>
            refuted &&
            lane(
              ['warn', 'cross', ''],
              `Assumption ${number}`,
              `Refuted ${dayOf(refuted.at)}`,
              point(refuted.at, 'event warn'),
            ),
        )}
        <li class="axis quiet small">
          <span>{dayOf(start)}</span> <span>{dayOf(end)}</span>
        </li>
      </ol>
      <p class="line key quiet small" aria-hidden="true">
        <span class="point today" /> Today <span class="point due" /> Due <span class="span warn late" /> Late
      </p>
      {drift.map(({ kind, cause }) => (
        <Caution key={cause}>
          <strong>Drift in {kind}.</strong> {cause}
        </Caution>
      ))}
      {drift.length === 0 && <Badge kind="tag" look={['plain', 'check', 'No drift']} />}
    </Panel>
  );
}

function wordsOn({ metAt, target, criteria, goals }: MilestoneView, [, , state]: Look): string {
  const lacking = [
    ...criteria.flatMap(({ id, met }) => (met ? [] : id)),
    ...goals.flatMap(({ slug, status }) => (status === 'done' ? [] : slug)),
  ];
  const parts = metAt ? [`Met ${dayOf(metAt)}`] : [state, `needs ${lacking.join(', ')}`];
  return [...parts, target && `due ${dayOf(target)}`].filter(Boolean).join('; ');
}
