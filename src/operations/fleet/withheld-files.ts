import { mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { listOf, oneLine } from '../../goal/text.ts';
import { ignoredNow } from '../../loop/actions/signed-scripts.ts';
import type { Goal } from '../../loop/goal.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import { type Change, EMPTY_TREE, type ObjectStore } from '../../workspace/object-store.ts';
import type { ExportScreen } from './export-screen.ts';
import { listProducingRuns } from './local-inputs.ts';

/**
 * What a shift made that may not leave its worker and that no command can make again. It is copied to `directory`,
 * since the clone is deleted when the shift ends.
 */
export class WithheldFiles {
  readonly #savedPaths = new Set<string>();
  /** The blobs that were withheld when the shift began, which its set-up wrote. */
  #setupObjects = new Set<string | undefined>();
  #previous = { seq: 0, inputs: EMPTY_TREE };

  constructor(readonly directory: string) {}

  async beginShift(goal: Goal, screen: ExportScreen): Promise<void> {
    this.#previous = { seq: goal.chain.head().seq, inputs: sealOf(goal).ignored.tree };
    this.#setupObjects = new Set((await screen.listWithheld(goal.state.snapshot)).map(({ after }) => after?.object));
  }

  /** Saves the ignored files of an outward action that has finished since the last call, under its turn's id. */
  async saveOutwardOutputs(goal: Goal): Promise<void> {
    const { store } = goal.snapshots;
    const previous = this.#previous;
    const inputs = sealOf(goal).ignored.tree;
    this.#previous = { seq: goal.chain.head().seq, inputs };
    const run = listProducingRuns(goal, previous.seq).findLast(({ step }) => step.reach !== 'local');
    if (run) await this.#save(store, run.turnId, await store.changes(previous.inputs, inputs));
  }

  /** Saves the files that hold a secret, and the ignored files that neither an action nor a check wrote. */
  async saveFinalFiles(goal: Goal, screen: ExportScreen): Promise<void> {
    const { store } = goal.snapshots;
    const seal = sealOf(goal);
    const checkOutputs = Object.values(seal.footings).flatMap(({ traces }) =>
      traces.map((path) => path.replace(/\/$/, '')),
    );
    const ignored = await store.changes(seal.ignored.tree, await ignoredNow(goal));
    const withheld = await screen.listWithheld(goal.state.snapshot);
    await this.#save(store, `iteration-${goal.state.usage.iterations}`, [
      ...ignored.filter(({ path }) => !checkOutputs.some((output) => isAtOrUnder(path, output))),
      ...withheld.filter(({ after }) => !this.#setupObjects.has(after?.object)),
    ]);
  }

  /** For the goal's status. Undefined if this shift has saved nothing. */
  describe(): string | undefined {
    if (this.#savedPaths.size === 0) return undefined;
    return oneLine(`On ${hostname()}, in ${this.directory}: ${listOf([...this.#savedPaths], 5)}`, 600);
  }

  async #save(store: ObjectStore, name: string, changes: readonly Change[]): Promise<void> {
    const files = changes.filter(({ after }) => after);
    if (files.length === 0) return;
    const target = join(this.directory, name);
    mkdirSync(target, { recursive: true, mode: 0o700 });
    await store.withIndex(async (index) => {
      await store.setEntries(index, files);
      await store.git(['checkout-index', '--all', '--force'], { index, cwd: target, env: { GIT_WORK_TREE: target } });
    });
    for (const { path } of files) this.#savedPaths.add(path);
  }
}
