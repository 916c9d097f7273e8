import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { Chain } from '../../ledger/chain.ts';
import type { Database } from '../../ledger/database.ts';
import { entryWithId, type GoalEntry } from '../../ledger/registry.ts';
import { putRows, RowReader, type Rows } from '../../ledger/rows.ts';
import { listSnapshotIds } from '../../ledger/snapshot-ids.ts';
import { ObjectStore } from '../../workspace/object-store.ts';
import { OwnGit } from '../../workspace/own-git.ts';
import { Repository } from '../../workspace/repository.ts';
import type { ExportScreen } from './export-screen.ts';
import { isSignedByAny, LedgerSigner } from './ledger-signatures.ts';
import { idOf, ledgerRefOf, type Order } from './order.ts';
import type { Report } from './protocol.ts';
import { getRowText, selectSharedRows } from './shared-rows.ts';
import { aliasSnapshots } from './snapshot-aliases.ts';

const LOCAL_REF = 'refs/ledger';
const COMMITTER = 'goalseal <goalseal@localhost>';

/** What Temporal has recorded of a ledger. Whoever can only push to the remote can change neither field. */
export type TrustAnchor = Pick<Report, 'checkpoint' | 'signers'>;

export type LedgerScreen = Pick<ExportScreen, 'filterSnapshot' | 'refuseSecrets'>;

/** The rows.json of a commit. */
interface LedgerPiece extends Rows {
  /** For each snapshot that holds a withheld file, the tree that was pushed in its place. */
  substitutes?: Record<string, string>;
}

/** The remote has ledger commits that no worker of this goal has signed. */
class UnsignedLedgerError extends Refusal {
  readonly isUnsignedLedger = true;
}

/** `instanceof` cannot tell, since `Refusal` answers it for every subclass. */
export function isUnsignedLedgerError(error: unknown): boolean {
  return error instanceof Refusal && 'isUnsignedLedger' in error;
}

/**
 * A goal's ledger and snapshots as a line of commits in a git remote. A push that is no fast-forward fails,
 * so once one worker has added to the line, no other can record an intent, and so none can start an effect.
 */
export class RemoteLedger {
  /** The newest commit that the remote is known to have. */
  tip = '';
  readonly signer: LedgerSigner = new LedgerSigner();
  /** The `substitutes` of all fetched commits. */
  readonly substitutes: Map<string, string> = new Map();
  readonly #reader: RowReader;
  #lastPush = Promise.resolve();

  constructor(
    private readonly order: Order,
    private readonly database: Database,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.#reader = new RowReader(database);
  }

  /** Fills an empty home, and verifies the commits and the chain. Null if there is no ledger yet. */
  async fetch(anchor: TrustAnchor | null | undefined): Promise<GoalEntry | null> {
    const { order, database } = this;
    const store = new ObjectStore(join(database.home, 'snapshots', 'incoming'), database.home);
    const { folder } = store;
    const git = this.#git(folder);
    const ref = ledgerRefOf(order);
    // A pattern matches nothing without failing, which tells a missing ledger from a remote that is out of reach.
    await git.run(['fetch', '-q', '--no-tags', '--', order.ledgers, `${ref}*:${LOCAL_REF}*`]);
    this.tip = await git.resolve(LOCAL_REF);
    await this.#verifyCommits(git, anchor ?? { checkpoint: '' });
    if (!this.tip) return null;

    const commits = (await git.line(['rev-list', '--reverse', this.tip])).split('\n');
    const pieces = await new Repository(folder).contentsOf(commits.map((commit) => `${commit}:rows.json`));
    database.transaction(() => {
      for (const bytes of pieces) {
        const piece: LedgerPiece = JSON.parse(bytes.toString());
        putRows(database, piece);
        for (const [snapshot, tree] of Object.entries(piece.substitutes ?? {})) this.substitutes.set(snapshot, tree);
      }
    });
    this.#reader.next();
    const entry = entryWithId(database, database.get<{ id: string }>('SELECT id FROM goals')?.id ?? '');
    if (entry?.slug !== order.slug || !/^[\da-f-]{36}$/.test(entry.id)) throw database.damaged("it is another goal's");
    new Chain(database, entry).verify();
    await aliasSnapshots(store, this.substitutes);
    renameSync(folder, this.#storeOf(entry));
    return entry;
  }

  /** Returns once the remote has all that `screen` lets out. `question` is for whoever has to answer next. */
  push(chain: Chain, screen: LedgerScreen, question: object | null = null): Promise<void> {
    // Each commit holds only new rows, so none may follow a push that failed.
    this.#lastPush = this.#lastPush.then(() => this.#pushCommit(chain, screen, question));
    return this.#lastPush;
  }

  async #pushCommit({ entry, state }: Chain, screen: LedgerScreen, question: object | null): Promise<void> {
    const git = this.#git(this.#storeOf(entry));
    const rows = selectSharedRows(this.#reader.next());
    await screen.refuseSecrets(`${getRowText(rows)}\n${JSON.stringify(question)}`);
    const treeBySnapshot = new Map<string, string>();
    // The latest is always among them, since git sends only what the last commit lacks.
    for (const snapshot of new Set([state.snapshot, ...listSnapshotIds(String(rows.tables.events))])) {
      treeBySnapshot.set(snapshot, this.substitutes.get(snapshot) ?? (await screen.filterSnapshot(snapshot)));
    }
    const substitutes = Object.fromEntries([...treeBySnapshot].filter(([snapshot, tree]) => snapshot !== tree));
    const files = {
      'rows.json': { ...rows, substitutes } satisfies LedgerPiece,
      ...(question && { 'question.json': question }),
    };
    const inline = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
    const script = [
      `commit refs/unsigned\nmark :1\ncommitter ${COMMITTER} 0 +0000`,
      inline(''),
      ...Object.entries(files).map(([name, value]) => `M 100644 inline ${name}\n${inline(JSON.stringify(value))}`),
      ...[...treeBySnapshot].map(([snapshot, tree]) => `M 040000 ${tree} snapshots/${snapshot}`),
      '\nls :1 ""\n',
    ];
    const listing = await git.line(['fast-import', '--quiet', '--force'], { input: script.join('\n') });
    const commit = await this.#writeSignedCommit(git, listing.split(/\s/)[2] ?? '', state.standing.status);
    await git.run(['push', '-q', '--no-signed', '--', this.order.ledgers, `${commit}:${ledgerRefOf(this.order)}`]);
    this.tip = commit;
  }

  async question(entry: GoalEntry, checkpoint: string): Promise<unknown> {
    const args = ['cat-file', 'blob', '--end-of-options', `${checkpoint}:question.json`];
    return JSON.parse((await this.#git(this.#storeOf(entry)).line(args, { accept: () => true })) || 'null');
  }

  /** Each shift has its own key, so two workers never make the same commit, which would let both pushes pass. */
  #writeSignedCommit(git: OwnGit, tree: string, status: string): Promise<string> {
    const signature = this.signer.signCommit({ goalId: idOf(this.order), parent: this.tip, tree });
    const identity = `${COMMITTER} ${Math.floor(Date.now() / 1000)} +0000`;
    const parents = this.tip ? [`parent ${this.tip}`] : [];
    const headers = [`tree ${tree}`, ...parents, `author ${identity}`, `committer ${identity}`];
    const input = `${headers.join('\n')}\n\n${status} ${signature}\n`;
    return git.line(['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
  }

  /** The hash `checkpoint` authenticates every commit up to it, and each later one needs the signature of a shift. */
  async #verifyCommits(git: OwnGit, { checkpoint, signers = [] }: TrustAnchor): Promise<void> {
    const { order, tip } = this;
    const ref = ledgerRefOf(order);
    if (checkpoint && !(tip && (await git.isAncestor(checkpoint, tip)))) {
      const next = `Put it back at ${checkpoint}. Going on would reset the budget, and could repeat an action.`;
      throw new Refusal('damaged', `${ref} has been deleted or wound back.`, next);
    }
    if (tip === checkpoint) return;
    const range = checkpoint ? `${checkpoint}..${tip}` : tip;
    const listing = await git.line(['rev-list', '--reverse', '--topo-order', '--format=%H,%T,%P,%s', range]);
    let lastVerified = checkpoint;
    for (const line of listing.split('\n').filter((_, index) => index % 2 === 1)) {
      const [commit = '', tree = '', parent = '', subject = ''] = line.split(',');
      const content = { goalId: idOf(order), parent, tree };
      if (parent !== lastVerified || !isSignedByAny(signers, content, subject.split(' ')[1] ?? '')) {
        throw new UnsignedLedgerError(
          'damaged',
          `${ref} has the commit ${commit.slice(0, 12)}, which no known worker of this goal signed.`,
          `${lastVerified ? `Reset the ref to ${lastVerified}` : 'Delete the ref'}. ` +
            `If you know that only your workers wrote it, accept it with --trust-ledger ${tip}.`,
        );
      }
      lastVerified = commit;
    }
  }

  #storeOf({ id }: GoalEntry): string {
    return join(this.database.home, 'snapshots', id);
  }

  #git(folder: string): OwnGit {
    return new OwnGit(folder, this.env, [`--git-dir=${folder}`]);
  }
}
