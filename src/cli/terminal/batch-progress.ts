import { oneLine } from '../../goal/text.ts';
import { viewOf } from '../../goal/views/view.ts';
import type { Happening } from '../../loop/happenings.ts';
import type { BatchNews } from '../../operations/parallel/run-all.ts';
import { batchGoalLine } from '../views/batch.ts';
import { happeningView } from '../views/happening.ts';
import { widest } from '../views/status.ts';
import { canRedraw, lines, paint, say, under } from './output.ts';
import { Screen } from './screen.ts';

const FRAME_MS = 200;

/** One view of a whole batch. A terminal gets a live line for each goal at work; a pipe, each line under its slug. */
export class BatchProgress {
  readonly #screen = canRedraw() ? new Screen() : null;
  readonly #atWork = new Map<string, { standing: string; doing: string }>();
  readonly #ended = new Set<string>();
  #width = 0;

  show(news: BatchNews): void {
    if (news.type === 'began') {
      this.#width = widest(news.queue);
      this.#screen?.animate(FRAME_MS, () => this.#frame(news.queue.length, news.cost()));
    } else if (news.type === 'ended') {
      this.#atWork.delete(news.goal.slug);
      this.#ended.add(news.goal.slug);
      const line = batchGoalLine(news.goal, this.#width);
      if (this.#screen) this.#screen.keep(line);
      else say(line);
    } else if (this.#screen) this.#absorb(news.slug, news.happening);
    else say(under(news.slug.padEnd(this.#width), happeningView(news.happening)));
  }

  close(): void {
    this.#screen?.close();
    if (this.#ended.size > 0) process.stderr.write('\n');
  }

  #absorb(slug: string, happening: Happening): void {
    const line = this.#atWork.get(slug) ?? { standing: '', doing: '' };
    this.#atWork.set(slug, line);
    this.#ended.delete(slug);
    if ('state' in happening) {
      const { iteration, budget, criteria } = viewOf(happening.state);
      const met = criteria.filter(({ verdict }) => verdict === 'met').length;
      line.standing = `iteration ${iteration} of ${budget.iterations}  ${met}/${criteria.length} met`;
      line.doing = happening.type === 'turn_started' ? 'The agent is at work' : '';
    }
    if (happening.type === 'activity' && happening.text) line.doing = happening.text;
    if (happening.type === 'check_started') line.doing = `Checking ${happening.criterion}`;
  }

  #frame(total: number, cost: string): string {
    const { columns, rows } = process.stderr;
    const [atWork, ended] = [this.#atWork.size, this.#ended.size];
    const goals = [...this.#atWork].map(([slug, { standing, doing }]) =>
      `  ${slug.padEnd(this.#width)}  ${standing}  ${oneLine(doing, 200)}`.slice(0, columns || undefined),
    );
    const heading = paint('bold', `${atWork} at work, ${total - atWork - ended} to come, ${ended} ended`);
    return lines('', heading, ...goals.slice(0, Math.max(1, (rows || 24) - 5)), paint('dim', cost));
  }
}
