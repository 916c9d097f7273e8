import type { Contract } from '../goal/contract/contract.ts';
import type { KillSwitch } from '../goal/machine/commands.ts';
import type { GoalState, Signature } from '../goal/state/state.ts';
import { getJson } from '../ledger/blobs.ts';
import type { Chain } from '../ledger/chain.ts';
import type { Database } from '../ledger/database.ts';
import { recordSecrets } from '../ledger/secret-digests.ts';
import { copyOfEnv } from '../process/environment.ts';
import { OWN_MARK } from '../process/identity.ts';
import { MARK_VARIABLE } from '../process/process-table.ts';
import { findEnvDirectories, readEnvFiles } from '../workspace/env-files.ts';
import { worktreeEnv } from '../workspace/lent/environment.ts';
import { readKillSwitch } from '../workspace/project.ts';
import { Snapshots } from '../workspace/snapshots.ts';

/** A report opens its goal once for each iteration, and one search of the project serves them all. */
const envDirectoriesByChain = new WeakMap<Chain, string[]>();

/** One goal with what it takes to work on it: its chain, its signed contract and its snapshots. */
export class Goal {
  readonly slug: string;
  readonly root: string;
  readonly database: Database;
  readonly snapshots: Snapshots;
  /** Carried by every process started for this goal, so that they can be ended without those of another. */
  readonly mark: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #documents = new Map<string, unknown>();

  constructor(
    readonly chain: Chain,
    env: NodeJS.ProcessEnv,
  ) {
    const { entry, database, state } = chain;
    this.slug = entry.slug;
    this.root = entry.root;
    this.database = database;
    this.mark = `${OWN_MARK}-${entry.id}`;
    const own = copyOfEnv(env);
    this.env = {
      ...(entry.project ? worktreeEnv(own, entry.project, entry.root) : own),
      [MARK_VARIABLE]: `${env[MARK_VARIABLE] ?? ''} ${this.mark}`,
    };
    const uncaptured = state.signature ? this.document<string[]>(state.signature.uncaptured) : [];
    this.snapshots = new Snapshots(database.home, entry.id, entry.root, uncaptured);
  }

  get state(): GoalState {
    return this.chain.state;
  }

  /** The project's switch also holds in its worktrees. */
  get killSwitch(): KillSwitch {
    const own = readKillSwitch(this.root);
    const { project } = this.chain.entry;
    return own === 'clear' && project ? readKillSwitch(project) : own;
  }

  get signature(): Signature {
    const { signature } = this.state;
    if (!signature) throw new Error(`${this.slug} has no signature yet.`);
    return signature;
  }

  /** The contract as signed, whatever the file says now. An unsigned session goal has one that holds no command. */
  get contract(): Contract {
    const { signature, session } = this.state;
    return this.document((!signature && session?.requirements) || this.signature.contract);
  }

  /** Makes the secrets in the environment and in the project's .env files known to every later redaction. */
  recordSecrets(): void {
    const { project = this.root } = this.chain.entry;
    const directories =
      envDirectoriesByChain.get(this.chain) ?? [...new Set([this.root, project])].flatMap(findEnvDirectories);
    envDirectoriesByChain.set(this.chain, directories);
    recordSecrets(this.database.home, [...Object.entries(this.env), ...directories.flatMap(readEnvFiles)]);
  }

  /** Stored JSON that an event points to. It is named by its content, so a copy never goes stale. */
  document<Value>(digest: string): Value {
    if (!this.#documents.has(digest)) this.#documents.set(digest, getJson(this.database, digest));
    return this.#documents.get(digest) as Value;
  }
}
