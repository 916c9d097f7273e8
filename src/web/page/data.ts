import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { asRefusal, Refusal } from '../../goal/refusal.ts';
import type { GoalPage } from '../../operations/dashboard/goal-page.ts';
import type { Report } from '../../operations/dashboard/report.ts';
import type { InputOf, OutputOf } from '../handler.ts';
import type { Queries } from '../queries.ts';
import { LOST_CONTACT, post } from './http.ts';
import { parse } from './parse.ts';

const embedded = document.getElementById('report')?.textContent;

/** Set in a report, which holds its data and can change nothing. */
export const report: Report | null = embedded ? parse(embedded) : null;

type Lookups = {
  [Name in keyof Queries]?: (whole: Report, input: InputOf<Queries[Name]>) => OutputOf<Queries[Name]> | undefined;
};

const IN_REPORT: Lookups = {
  page: ({ page }) => page,
  timeline: ({ timelines }, { before }) => timelines[before],
  evidence: ({ evidence }, { seq, criterion }) => evidence[`${seq} ${criterion}`],
  diff: ({ diffs }, { iteration }) => diffs[iteration ?? 'all'],
};

async function show<Name extends keyof Queries>(
  ref: string,
  name: Name,
  input: InputOf<Queries[Name]>,
): Promise<OutputOf<Queries[Name]>> {
  if (!report) return post(`/api/show/${name}?${new URLSearchParams({ ref })}`, input as object);
  const found = IN_REPORT[name]?.(report, input);
  if (found) return found;
  throw new Refusal('not_found', 'This was left out, to keep the report small.', '`goalseal ui` shows all of it.');
}

export interface GoalProps {
  goalRef: string;
  page: GoalPage;
}

/** Neither is set while it loads. */
export interface Loading<Data> {
  data?: Data;
  error?: Refusal;
}

/** Reads again whenever `version` changes, and keeps what it had meanwhile. */
export function useShown<Name extends keyof Queries>(
  ref: string,
  name: Name,
  input: InputOf<Queries[Name]>,
  version = '',
): Loading<OutputOf<Queries[Name]>> {
  const key = JSON.stringify([ref, name, input]);
  const [shown, setShown] = useState<Loading<OutputOf<Queries[Name]>> & { key: string }>();
  const queue = useRef({ tail: Promise.resolve(), newest: 0 }).current;
  useLayoutEffect(() => {
    const turn = ++queue.newest;
    // One request at a time, so answers come in order and a burst of events costs two reads.
    queue.tail = queue.tail.then(async () => {
      if (turn !== queue.newest) return;
      await show(ref, name, input).then(
        (data) => setShown({ key, data }),
        // The frame says that contact is lost, and what was last seen is still worth reading.
        (error) =>
          setShown((old) => (error === LOST_CONTACT && old?.key === key ? old : { key, error: asRefusal(error) })),
      );
    });
  }, [key, version]);
  return shown?.key === key ? shown : {};
}
