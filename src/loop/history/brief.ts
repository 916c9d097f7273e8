import { inline } from '../../goal/markup.ts';
import { nameOf, nextMove } from '../../goal/state/standing.ts';
import { oneLine } from '../../goal/text.ts';
import { needsPerson } from '../../goal/views/health.ts';
import type { Goal } from '../goal.ts';
import { bullets } from './pages.ts';
import { isEventful, type Story, storiesOf } from './story.ts';
import { tellAct } from './telling.ts';

const MOST_ITERATIONS = 5;
const MOST_SIGNALS = 30;
/** How many quiet occurrences are passed over in search of the last one with news. */
const MOST_QUIET = 500;

export interface Brief {
  slug: string;
  changed: string[];
  gaps: string[];
  done: string[];
  needs: string | null;
  markdown: string;
}

/** What changed, what was done and what needs a person: of the last occurrence with news, or the last few iterations. */
export function briefOf(goal: Goal): Brief {
  const { slug, standing, terms } = goal.state;
  const { stories, latest } = latestStories(goal);
  const signals = stories.flatMap(({ signals }) => signals);
  const total = stories.reduce((sum, { phases }) => sum + (phases.observe?.document.signals ?? 0), 0);
  const shown = signals
    .slice(0, MOST_SIGNALS)
    .map(({ title, origins }) => `${title} (${origins.map(({ source }) => source).join(', ')})`);
  const changed = [...shown, ...(total > shown.length ? [`and ${total - shown.length} more`] : [])];
  const gaps = (latest?.phases.observe?.document.gaps ?? []).map(({ source, problem }) => `${source}: ${problem}`);
  const done = stories.flatMap(({ act, problem }) => (act ? tellAct(act, problem) : []));
  const isOnPerson = standing.status !== 'draft' && needsPerson(standing);
  const needs = isOnPerson ? `${standing.detail} ${nextMove(slug, standing)}` : null;
  const markdown = [
    `# ${inline(slug)}: ${nameOf(standing)}`,
    inline([terms.title, !isOnPerson && standing.detail].filter(Boolean).join(' ')),
    '## What changed',
    bullets([...changed, ...gaps.map((gap) => `Could not be read: ${gap}`)].map((line) => oneLine(line, 400))) ||
      'Nothing new was observed.',
    '## What was done',
    bullets(done) || 'Nothing.',
    '## What needs you',
    isOnPerson ? `${inline(standing.detail)} ${nextMove(slug, standing)}` : 'Nothing.',
  ].join('\n\n');
  return { slug, changed, gaps, done, needs, markdown };
}

function latestStories(goal: Goal): { stories: Story[]; latest: Story | undefined } {
  const stories: Story[] = [];
  let [latest, began, quiet]: [Story | undefined, number | undefined, number] = [undefined, undefined, 0];
  for (const story of storiesOf(goal)) {
    latest ??= story;
    if (story.seq < (began ?? 0) || quiet >= MOST_QUIET) break;
    if (!isEventful(story)) quiet++;
    else if (stories.unshift(story) >= MOST_ITERATIONS) break;
    else if (goal.state.terms.schedule) began ??= goal.chain.latest('occurrence_began', () => true, story.seq)?.seq;
  }
  return { stories, latest };
}
