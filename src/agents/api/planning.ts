import { Refusal } from '../../goal/refusal.ts';
import type { Recorded, Toolbox } from '../toolbox.ts';

const FILES_THAT_NEED_A_PLAN = 3;

/** Holds the lead to making a plan for a change to three or more files, and to seeing it through. */
export class Planning {
  readonly #changed = new Set<string>();
  #hasPlanned = false;
  #owesPlan = false;
  #reminded = false;

  constructor(private readonly toolbox: Toolbox) {}

  /** Call it between steps. A plan that was made and then finished still counts. */
  notices(): string[] {
    if (!this.#owesPlan || this.#isPlanned()) return [];
    this.#owesPlan = false;
    return [`You have changed ${this.#changed.size} files with no plan. Make one with the plan tool now.`];
  }

  /** An edit that would be the third file is refused. What a command changes is known only afterwards. */
  async recording<Result>(
    edit: { label: string; paths?: string[] },
    work: () => Promise<Result>,
  ): Promise<Recorded<Result>> {
    const files = new Set([...this.#changed, ...(edit.paths?.filter((path) => !path.startsWith('../')) ?? [])]);
    if (files.size > this.#changed.size && files.size >= FILES_THAT_NEED_A_PLAN && !this.#isPlanned()) {
      const next = 'Make one with the plan tool, and then repeat this call.';
      throw new Refusal('declined', 'A change to three or more files needs a plan. Nothing was written.', next);
    }
    const recorded = await this.toolbox.recording(edit, work);
    const before = this.#changed.size;
    for (const path of recorded.changed) this.#changed.add(path);
    this.#owesPlan ||= before < FILES_THAT_NEED_A_PLAN && this.#changed.size >= FILES_THAT_NEED_A_PLAN;
    return recorded;
  }

  notePlanned(): void {
    this.#hasPlanned = true;
  }

  /** The open steps, once, for an agent that has worked on its plan in this turn and is about to stop. */
  takeReminder(): string {
    if (!this.#hasPlanned || this.#reminded) return '';
    this.#reminded = true;
    return this.toolbox.hasOwnSteps() ? this.toolbox.openSteps() : '';
  }

  #isPlanned(): boolean {
    return this.#hasPlanned || this.toolbox.hasOwnSteps();
  }
}
