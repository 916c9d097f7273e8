import { addSpend, addTime, describeUse, METER_NAMES, METERS, type Spend } from '../../goal/state/budget.ts';
import type { GoalState } from '../../goal/state/state.ts';
import { type CriterionView, viewOf } from '../../goal/views/view.ts';
import type { Happening } from '../../loop/happenings.ts';
import { criteriaLines } from '../views/status.ts';
import { lines, paint } from './output.ts';
import { Screen } from './screen.ts';

const FRAME_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 20;

/** The lines at the bottom of a terminal: iteration, criteria, what is going on, and the budget. */
export class LiveView {
  readonly #screen = new Screen();
  #state: GoalState | null = null;
  #stateAt = 0;
  #criteria: CriterionView[] = [];
  #spend: Spend | null = null;
  #doing = '';

  show(happening: Happening, text: string): void {
    this.#absorb(happening);
    this.#screen.keep(text);
    this.#screen.animate(FRAME_MS, () => this.#frame());
  }

  close(): void {
    this.#screen.close();
  }

  #absorb(happening: Happening): void {
    if ('state' in happening) {
      this.#state = happening.type === 'sleeping' ? null : happening.state;
      this.#stateAt = performance.now();
      this.#criteria = viewOf(happening.state).criteria;
      this.#spend = null;
      this.#doing = happening.type === 'turn_started' ? 'The agent is at work' : '';
    }
    if (happening.type === 'spend') this.#spend = happening.spend;
    if (happening.type === 'activity' && happening.text) this.#doing = happening.text;
    if (happening.type === 'check_started') this.#doing = `Checking ${happening.criterion}`;
    if (happening.type === 'check_finished') {
      const { criterion, verdict, summary } = happening.finding;
      this.#criteria = this.#criteria.map((old) => (old.id === criterion ? { ...old, verdict, summary } : old));
      this.#doing = '';
    }
  }

  #frame(): string {
    const spinner = paint('cyan', SPINNER.charAt((performance.now() / FRAME_MS) % SPINNER.length));
    const doing = this.#doing && `${spinner} ${this.#doing.slice(0, process.stderr.columns - 3)}`;
    const state = this.#state;
    if (!state) return doing;
    const heading = paint('bold', `${state.slug}, iteration ${viewOf(state).iteration}`);
    return lines('', heading, criteriaLines(this.#criteria), ...this.#bars(state), doing);
  }

  #bars({ terms: { budget }, usage: booked }: GoalState): string[] {
    const timed = addTime(booked, performance.now() - this.#stateAt);
    const usage = this.#spend ? addSpend(timed, this.#spend) : timed;
    return METERS.filter((meter) => budget[meter] !== null || usage[meter] > 0).map((meter) => {
      const cap = budget[meter];
      const filled = cap === null ? 0 : Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * usage[meter]) / cap));
      const bar = cap === null ? '' : `${'█'.repeat(filled)}${paint('dim', '░'.repeat(BAR_WIDTH - filled))} `;
      return `  ${METER_NAMES[meter].padEnd(11)}${bar}${describeUse(meter, budget, usage)}`;
    });
  }
}
