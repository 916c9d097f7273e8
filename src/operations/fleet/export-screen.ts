import { Refusal } from '../../goal/refusal.ts';
import { findRecordedSecrets } from '../../ledger/secret-digests.ts';
import { createSecretFinder } from '../../loop/proof/commit-policy.ts';
import { filterNewSecrets } from '../../workspace/commits/file-secrets.ts';
import type { IgnoreFilter } from '../../workspace/commits/ignore-rules.ts';
import { type CommitPolicy, screenCandidates } from '../../workspace/commits/screening.ts';
import type { Change, ObjectStore } from '../../workspace/object-store.ts';
import { OwnGit } from '../../workspace/own-git.ts';

/** Decides what of a goal's snapshots and rows may leave a worker. Snapshots follow the same policy as commits. */
export class ExportScreen {
  /** Set once the goal is signed. Paths are relative to the project. */
  filterIgnored: IgnoreFilter = async () => [];
  readonly #git: OwnGit;
  /** The versions of files that have passed, so that none is read twice. */
  readonly #accepted = new Set<string>();

  /** `base` is the snapshot of the order's commit, which the remote has already. */
  constructor(
    private readonly store: ObjectStore,
    private readonly base: string,
    private readonly home: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.#git = new OwnGit(store.folder, env, [`--git-dir=${store.folder}`, '--bare']);
  }

  /** The changes from the order's commit to `snapshot` that are ignored or hold a secret. */
  async listWithheld(snapshot: string): Promise<Change[]> {
    const getKey = ({ raw, after }: Change): string => `${after?.object} ${raw}`;
    const changes = await this.store.changes(this.base, snapshot);
    const unscreened = changes.flatMap(({ after, ...change }) =>
      after && !this.#accepted.has(getKey({ after, ...change })) ? { after, ...change } : [],
    );
    const policy: CommitPolicy = {
      trustedCommits: [this.base],
      filterIgnored: this.filterIgnored,
      isPinAllowed: async () => false,
      findSecrets: createSecretFinder(this.env, [this.store.root]),
    };
    const rejections = unscreened.length > 0 ? await screenCandidates(this.#git, policy, unscreened) : [];
    const rejectedPaths = new Set(rejections.map(({ raw }) => raw));
    for (const change of unscreened) if (!rejectedPaths.has(change.raw)) this.#accepted.add(getKey(change));
    return unscreened.filter(({ raw }) => rejectedPaths.has(raw));
  }

  /** `snapshot` with each withheld file as the order's commit has it. */
  async filterSnapshot(snapshot: string): Promise<string> {
    const withheld = await this.listWithheld(snapshot);
    return this.store.edit(
      snapshot,
      withheld.map(({ raw, before }) => ({ raw, after: before })),
    );
  }

  /** Those of `values` that no file of the order's commit holds. */
  async filterUncommitted(values: string[]): Promise<string[]> {
    const secrets = values.map((searchText) => ({ kind: '', searchText }));
    return (await filterNewSecrets(this.#git, [this.base], secrets)).map(({ searchText }) => searchText);
  }

  /** Text is redacted when it is stored. This refuses to push a secret that got past that, since rows cannot be rewritten. */
  async refuseSecrets(text: string): Promise<void> {
    const matches = findRecordedSecrets(this.home, text).filter(({ isRandom }) => isRandom);
    const kindByValue = new Map(matches.map(({ kind, start, end }) => [text.slice(start, end), kind]));
    const [leaked] = await this.filterUncommitted([...kindByValue.keys()]);
    if (leaked === undefined) return;
    throw new Refusal(
      'bad_input',
      `The ledger was not pushed, because it holds the ${kindByValue.get(leaked)}.`,
      'Keep that value out of file names and test names, and submit the goal again.',
    );
  }
}
