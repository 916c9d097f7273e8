import type { VNode } from 'preact';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import { AnswerButton } from './answering.tsx';

/** Each question that waits, with its own yes and no. */
export function Confirmations({
  page: { criteria, contract, head: seen },
  reason,
}: {
  page: GoalPage;
  reason: string;
}): VNode {
  const open = contract.criteria.filter(
    ({ id, ask }) => ask && criteria.some((view) => view.id === id && view.verdict !== 'met'),
  );
  return (
    <ul class="stack">
      {open.map(({ id, ask }) => (
        <li key={id} class="line">
          <strong class="words">{ask}</strong>
          <span class="line end">
            <AnswerButton name="approve" input={{ criteria: [id] }} kind="primary">
              Review and confirm…
            </AnswerButton>
            <AnswerButton name="reject" input={{ seen, criteria: [id], reason }}>
              Reject
            </AnswerButton>
          </span>
        </li>
      ))}
    </ul>
  );
}
