import { mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listOutsideChanges } from '../../checks/seal/outside-files.ts';
import { termsOf } from '../../goal/contract/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { Chain } from '../../ledger/chain.ts';
import type { Database } from '../../ledger/database.ts';
import { digestOf } from '../../ledger/digest.ts';
import { redacted } from '../../ledger/guard.ts';
import { leaseOn, putLease } from '../../ledger/leases.ts';
import { type GoalEntry, type LocalInputs, putBranch, relocate } from '../../ledger/registry.ts';
import { recordSecrets } from '../../ledger/secret-digests.ts';
import { Goal } from '../../loop/goal.ts';
import { type Checkout, createCommitPolicy } from '../../loop/proof/commit-policy.ts';
import { writeReceipt } from '../../loop/proof/receipt.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { BoundedOutput } from '../../process/output.ts';
import { runProcess } from '../../process/run-process.ts';
import type { IgnoreFilter } from '../../workspace/commits/ignore-rules.ts';
import { findEnvDirectories, readEnvFiles } from '../../workspace/env-files.ts';
import { readable } from '../../workspace/git.ts';
import { takeFingerprints } from '../../workspace/lent/fingerprints.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import { OwnGit } from '../../workspace/own-git.ts';
import { folderIdentity } from '../../workspace/project.ts';
import { Snapshots } from '../../workspace/snapshots.ts';
import { loadGoalFile } from '../goal-file.ts';
import { commitGoalFiles } from '../parallel/worktree.ts';
import { ExportScreen } from './export-screen.ts';
import { checkOutSnapshot, reproduceInputs, resealOutsideFiles } from './local-inputs.ts';
import { branchOf, type Order } from './order.ts';
import type { Pulse } from './protocol.ts';
import { excludeSetupOutput, recordIgnoredSecrets } from './setup-output.ts';
import { aliasSnapshots } from './snapshot-aliases.ts';

const SETUP_TIMEOUT_MS = 30 * 60_000;
/** Far more than is shown, since a secret that is cut in two is not recognised. */
const SETUP_OUTPUT_BYTES = 32 * 1024;

interface Takeover {
  beat: Pulse['beat'];
  screen: ExportScreen;
  /** The tree that was pushed in place of each snapshot that holds a withheld file. */
  substitutes: ReadonlyMap<string, string>;
  savedDirectory: string;
  signal: AbortSignal;
  /** False if the goal is only to be stopped or cancelled, or has ended. */
  runsActions: boolean;
}

/** A worker's clone of the commit that an order names. */
export class Workplace {
  readonly root: string;
  readonly #top: string;
  readonly #git: OwnGit;
  #setupPaths: string[] = [];

  constructor(
    private readonly order: Order,
    private readonly database: Database,
    folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    mkdirSync(join(folder, 'project'));
    this.#top = realpathSync.native(join(folder, 'project'));
    this.root = resolve(this.#top, order.prefix);
    // The agent can rewrite the clone's own .git, so the worker's credentials are used only with this one.
    this.#git = new OwnGit(this.#top, env, [`--git-dir=${join(database.home, 'git')}`, `--work-tree=${this.#top}`]);
  }

  async clone(): Promise<void> {
    const { order, env, database } = this;
    const kept = join(database.home, 'git');
    const git = new OwnGit(this.#top, env);
    await git.run([
      'init',
      '-q',
      '--bare',
      '--template=',
      `--object-format=${order.commit.length > 40 ? 'sha256' : 'sha1'}`,
      kept,
    ]);
    await this.#git.run(['fetch', '-q', '--depth=1', '--', order.repository, `${order.commit}:refs/heads/work`]);
    await git.run([
      'clone',
      '-q',
      '--template=',
      '--branch=work',
      '-c',
      'remote.origin.pushurl=no-push',
      '--',
      kept,
      '.',
    ]);
    await this.#git.run(['read-tree', order.commit]);
    mkdirSync(this.root, { recursive: true });
  }

  /** Runs the set-up command while every file is as it was signed, and returns the screen for all that is pushed later. */
  async setUp(chain: Chain, signal: AbortSignal): Promise<ExportScreen> {
    const { order, env, database } = this;
    const snapshots = new Snapshots(database.home, chain.entry.id, this.root, []);
    const { snapshot: base } = await snapshots.takeForSigning();
    const screen = new ExportScreen(snapshots.store, base, database.home, env);
    if (order.setup === undefined) return screen;
    const output = new BoundedOutput(SETUP_OUTPUT_BYTES);
    const ending = await runProcess({
      command: order.setup,
      cwd: this.root,
      env,
      signal,
      timeoutMs: SETUP_TIMEOUT_MS,
      onOutput: (chunk) => output.add(chunk),
    });
    const setupPaths = await excludeSetupOutput(snapshots.store, base, chain.state.snapshot || base);
    this.#setupPaths = setupPaths.map((raw) => order.prefix + readable(raw));
    recordSecrets(database.home, findEnvDirectories(this.root).flatMap(readEnvFiles));
    await recordIgnoredSecrets(snapshots, database.home, screen);
    if (ending.kind === 'exited' && ending.code === 0) return screen;
    const lastOutput = oneLine(redacted(database, output.text(), env).trimEnd().slice(-400), 400);
    throw new Refusal(
      'unavailable',
      `The set-up command did not succeed: ${lastOutput || ending.kind}`,
      'Mend it, and submit again.',
    );
  }

  /** Makes another worker's goal this one's, with the files as its ledger last saw them. */
  async adopt(theirs: GoalEntry, takeover: Takeover): Promise<void> {
    const { beat, screen, substitutes } = takeover;
    const { order, database, root } = this;
    const entry = relocate(database, theirs, { root, folder: folderIdentity(root) ?? '' });
    const goal = new Goal(new Chain(database, entry), this.env);
    const { signature, state, snapshots } = goal;
    const { contract } = loadGoalFile(root, order.slug);
    // The caps and the gate are read from the terms, of which the ledger has a copy of its own.
    const hasItsTerms = JSON.stringify(state.terms) === JSON.stringify(termsOf(contract));
    if (signature.contract !== digestOf(JSON.stringify(contract)) || !hasItsTerms) {
      throw database.damaged('its contract is not the one that the order signed');
    }
    const lease = leaseOn(database, entry);
    // The server has given up on that worker, so its lease has lapsed.
    if (lease) putLease(database, entry, lease.holder, { ...lease.beat, ...beat, at: 0 });
    const fingerprints = putText(database, JSON.stringify(await takeFingerprints(root, sealOf(goal).ignored.lent)));
    const inputs: LocalInputs = { signedTree: EMPTY_TREE, treeByTurn: {} };
    entry.branch = {
      name: branchOf(order),
      worktree: null,
      lent: { revision: signature.revision, fingerprints, inputs },
    };

    await aliasSnapshots(snapshots.store, substitutes, await screen.listWithheld(await snapshots.take()));
    inputs.outside = await resealOutsideFiles(goal);
    await reproduceInputs(goal, inputs, takeover);
    putBranch(database, entry, entry.branch);
    await checkOutSnapshot(goal, state.snapshot);
  }

  /** Files are screened against the order's commit, and never against the branch, to which anyone may have pushed. */
  get #checkout(): Checkout {
    const { prefix, commit } = this.order;
    return {
      git: this.#git,
      prefix,
      projectTop: null,
      lentPaths: this.#setupPaths,
      parent: commit,
      trustedCommits: [commit],
    };
  }

  async describeClone(goal: Goal): Promise<Checkout> {
    const { outside } = sealOf(goal);
    return { ...this.#checkout, changedOutsidePaths: outside && (await listOutsideChanges(goal, outside)) };
  }

  /** The signed ignore rules, for paths relative to the project. */
  createIgnoreFilter(goal: Goal): IgnoreFilter {
    const checkout = this.#checkout;
    const { prefix } = checkout;
    const { filterIgnored } = createCommitPolicy([goal], checkout);
    return async (paths: string[]): Promise<string[]> =>
      (await filterIgnored(paths.map((path) => prefix + path))).map((path) => path.slice(prefix.length));
  }

  /** Pushes the work so far to the goal's branch, with the receipt once there is one. Returns its tip, if it exists. */
  async deliver(goal: Goal): Promise<string | undefined> {
    const { repository, commit: start } = this.order;
    const branch = `refs/heads/${branchOf(this.order)}`;
    const git = this.#git;
    writeReceipt(goal);
    const isThere = await git.line(['ls-remote', '--', repository, branch]);
    if (isThere) await git.run(['fetch', '-q', '--depth=1', '--', repository, `${branch}:refs/delivered`]);
    const parent = (await git.resolve('refs/delivered')) || start;
    const commit = await this.#reparent((await commitGoalFiles(goal, this.#checkout)).commit, parent);
    if (commit !== parent) await git.run(['push', '-q', '--no-signed', '--', repository, `${commit}:${branch}`]);
    return commit === start ? undefined : commit;
  }

  /** The tree and message of `commit` on top of `parent`, or `parent` if it has that tree. */
  async #reparent(commit: string, parent: string): Promise<string> {
    const git = this.#git;
    if (parent === this.order.commit) return commit;
    const [tree = '', parentTree] = (await git.line(['rev-parse', `${commit}^{tree}`, `${parent}^{tree}`])).split('\n');
    if (tree === parentTree) return parent;
    const input = `${await git.line(['log', '-1', '--no-show-signature', '--format=%B', commit])}\n`;
    return (await git.authoring(['commit-tree', '-p', parent, tree], { input })).stdout.toString().trim();
  }
}
