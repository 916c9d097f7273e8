import { join } from 'node:path';
import type { RawPath } from '../git.ts';
import { JsonFile } from '../json-file.ts';
import { hasSecretName } from '../secret-files.ts';
import type { Snapshots } from '../snapshots.ts';
import { Cipher } from '../vault/cipher.ts';
import { Backups } from './backups.ts';
import { type FileVersion, type Journal, openJournal } from './journal.ts';
import { EMPTY_MANIFEST, type Manifest, statFiles, updateVersions } from './manifest.ts';
import { type Position, recordChanges, type Scan, type ScanResult } from './record-changes.ts';
import { filterIgnoredIn, isIgnoreFile, openExclusionRules } from './rules.ts';
import { walkExcluded } from './walk.ts';

interface TrackerOptions {
  home: string;
  allowsHardLinks: boolean;
  /** Runs `work` while no other process scans. */
  lock<Result>(work: () => Result): Result;
}

/** Tracks the files that a goal's snapshots exclude: backs them up, and records who changed which. */
export class ExcludedFileTracker {
  readonly backups: Backups;
  readonly manifest: JsonFile<Manifest>;
  readonly journal: JsonFile<Journal>;

  constructor(
    readonly snapshots: Snapshots,
    private readonly options: TrackerOptions,
  ) {
    const { folder } = snapshots.store;
    this.backups = new Backups(join(folder, 'backups'), new Cipher(options.home), options.allowsHardLinks);
    this.manifest = new JsonFile(folder, 'excluded-manifest.json', EMPTY_MANIFEST);
    this.journal = openJournal(folder);
  }

  /** Call it before an agent or a command works on `snapshot`. What has changed by now is the user's. */
  async scanBeforeTurn(snapshot: string, position: Position): Promise<void> {
    const roots = await this.snapshots.listExcluded();
    this.scan({ author: 'user', roots, ...position });
    const rulesFile = openExclusionRules(this.snapshots.store);
    const rules = rulesFile.read();
    // The agent may still correct a rule that hides its own work.
    const userRoots = this.manifest
      .read()
      .roots.flatMap(([raw, isAgents]) => (isAgents && !hasSecretName(raw) ? [] : raw));
    const pinned = [...new Set([...rules.pinned, ...userRoots])];
    rulesFile.write({ ...rules, pinned, trustedTree: rules.isChangedByAgent ? rules.trustedTree : snapshot });
  }

  /** `changedPaths` are those that the turn changed in the snapshots. */
  async scanAfterTurn(changedPaths: readonly string[], scan: Scan): Promise<ScanResult> {
    const { store } = this.snapshots;
    const rulesFile = openExclusionRules(store);
    const rules = rulesFile.read();
    // A turn that began under an older version of goalseal has no scan to compare with.
    if (!rules.trustedTree) return { changes: [], scopedPaths: [] };
    rules.isChangedByAgent ||= changedPaths.some(isIgnoreFile);
    rulesFile.write(rules);
    const roots = await this.snapshots.listExcluded();
    const hiddenPaths = rules.isChangedByAgent ? await this.#findHiddenPaths(rules.trustedTree, roots) : undefined;
    return this.scan({ ...scan, roots, hiddenPaths });
  }

  scan(scan: Scan): ScanResult {
    return this.options.lock(() => {
      const { root } = this.snapshots.store;
      const { author, roots, attribute } = scan;
      const manifest = this.manifest.read();
      const journal = this.journal.read();
      const versions = new Map(manifest.files);
      const listing = roots && walkExcluded(root, roots);
      const originals = journal.map(([raw, [first]]) => [raw, first?.before ?? null] as const);
      const found = listing?.files ?? statFiles(root, new Map([...originals, ...versions]));
      this.backups.countCopies(listVersions(manifest.files, journal));
      const { checkedAt } = manifest;
      const context = { root, backups: this.backups };
      const changes = updateVersions(versions, found, { ...context, author, checkedAt, attribute });
      const { updatedJournal, ...result } = recordChanges(journal, changes, scan, context);

      const knownRoots = new Map(manifest.roots);
      // The journal comes first: after a crash between the two, a change is recorded twice and never lost.
      this.journal.write(updatedJournal);
      this.manifest.write({
        files: [...versions],
        directoryModes: [...new Map([...manifest.directoryModes, ...(listing?.directoryModes ?? [])])],
        roots: roots?.map((raw) => [raw, knownRoots.get(raw) ?? author === 'agent']) ?? manifest.roots,
        checkedAt: author === 'check' || author === 'baseline' ? Date.now() : checkedAt,
      });
      if (changes.length > 0) this.backups.retainOnly(listVersions([...versions], updatedJournal));
      return result;
    });
  }

  /** For a goal that has ended: keeps only what a rewind needs, and encrypts that. */
  retire(): void {
    this.options.lock(() => {
      const manifest = this.manifest.read();
      const journal = this.journal.read();
      const paths = new Set(journal.map(([raw]) => raw));
      const files = manifest.files.filter(([raw]) => paths.has(raw));
      this.manifest.write({ ...manifest, files });
      const versions = listVersions(files, journal);
      this.backups.retainOnly(versions);
      for (const version of versions) this.backups.encrypt(version);
    });
  }

  async #findHiddenPaths(trustedTree: string, roots: RawPath[]): Promise<Set<RawPath>> {
    const { store } = this.snapshots;
    const known = new Map(this.manifest.read().files);
    const created = [...walkExcluded(store.root, roots).files].flatMap(([raw, { outputDirectory }]) =>
      known.has(raw) || outputDirectory || hasSecretName(raw) ? [] : raw,
    );
    const ignored = new Set(await filterIgnoredIn(store, trustedTree, created));
    return new Set(created.filter((raw) => !ignored.has(raw)));
  }
}

function listVersions(files: Manifest['files'], journal: Journal): FileVersion[] {
  const replaced = journal.flatMap(([, entries]) => entries.flatMap(({ before }) => before ?? []));
  return [...files.map(([, version]) => version), ...replaced];
}
