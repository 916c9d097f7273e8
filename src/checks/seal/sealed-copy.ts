import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Access } from '../../process/access.ts';
import { takeFreeFolder } from '../../process/folder-lock.ts';
import { borrowObjectsAt, lendRepository, refreshIndex, showAsCommitted } from '../../workspace/copy-repository.ts';
import { isCache } from '../../workspace/ignored.ts';
import { KeptCopy } from '../../workspace/kept-copy.ts';
import { relocatedEnv } from '../../workspace/lent/environment.ts';
import { cachesIn, isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { mirror } from '../../workspace/lent/mirror.ts';
import { isAtOrUnder, readText } from '../../workspace/lent/places.ts';
import { linkRepository } from '../../workspace/link-repository.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import { realPathOf } from '../../workspace/paths.ts';
import { runCheckAllowingFlakyTests } from '../flaky-tests.ts';
import { withParts } from '../protection/protection.ts';
import type { CheckPlace, CheckResult } from '../run-check.ts';
import { accessAround, getConfinement, type Site, sandboxAt } from '../site.ts';
import type { BuildOutput } from './build-output.ts';
import { openRepository } from './outside-files.ts';
import type { Seal, SealedCheck } from './seal.ts';

export interface SealedResult extends CheckResult {
  /** What the run changed and created in the copy, caches aside. */
  traces: { changed: string[]; created: string[] };
}

/** The working tree, as far as a copy has to know it. */
export interface Original {
  /** Its snapshot. */
  left: string;
  /** What to borrow from it. */
  lent: string[];
  /** Files that were put back as signed, and may be what a build makes. */
  stale?: string[];
  /** Ignored build output to leave out. */
  staleOutputs?: BuildOutput[];
}

/** Runs checks on snapshots, away from the working files: at the project's path where it can be mounted, else beside. */
export class SealedCopy {
  #keep: string[] = [];
  #tree = EMPTY_TREE;
  #place: CheckPlace | undefined;

  static async use<Result>(
    site: Site,
    seal: Seal,
    original: Original,
    work: (copy: SealedCopy) => Promise<Result>,
  ): Promise<Result> {
    const { folder, release } = takeFreeFolder(realPathOf(site.copies));
    try {
      const copy = new KeptCopy(folder, site.snapshots.store, site.env, seal.outside?.prefix);
      return await work(new SealedCopy(site, seal, original, copy));
    } finally {
      release();
    }
  }

  private constructor(
    private readonly site: Site,
    private readonly seal: Seal,
    private readonly original: Original,
    private readonly copy: KeptCopy,
  ) {}

  /** Runs a check on exactly `tree`, with the signed ignored inputs and the check's own holdout. */
  async run(check: SealedCheck, tree: string): Promise<SealedResult> {
    this.#tree = tree;
    await this.#layOut(check, tree);
    return this.runAgain(check);
  }

  /** Runs it on whatever the last run left. */
  async runAgain(check: SealedCheck): Promise<SealedResult> {
    if (!this.#place) throw new Error('Nothing has been laid out yet.');
    const result = await runCheckAllowingFlakyTests(this.site, this.seal.snapshot, check, this.#place);
    const { changed, created } = await this.copy.traces(this.#keep);
    const isRebuilt = (path: string): boolean =>
      this.original.staleOutputs?.some((output) => isAtOrUnder(path, output.path)) ?? false;
    const isTrace = (path: string): boolean => !isCache(this.copy.files, path) && !isRebuilt(path);
    return { ...result, traces: { changed, created: created.filter(isTrace) } };
  }

  /** A file that the last run was given. */
  textAt(path: string): Promise<string | null> {
    return this.site.snapshots.store.textAt(this.#tree, path);
  }

  /** Whether the last run, in changing this file, changed something that the check rests on. */
  async hasRewritten({ roleOf, protection }: SealedCheck, path: string): Promise<boolean> {
    if (roleOf(path) !== 'mixed') return roleOf(path) !== null;
    const [parts, rest] = [await this.textAt(path), readText(this.copy.files, path)];
    return (await withParts(protection, path, { parts, rest }, 'all')) !== rest;
  }

  async #layOut({ holdout, tools, protection }: SealedCheck, tree: string): Promise<void> {
    const { site, seal, copy } = this;
    const { left, lent, stale = [], staleOutputs = [] } = this.original;
    const { store } = site.snapshots;
    const omitted = new Set(staleOutputs.flatMap(({ files }) => files));
    const inputs = (await store.changes(EMPTY_TREE, seal.ignored.tree)).filter(({ path }) => !omitted.has(path));
    const held = (await store.changes(EMPTY_TREE, holdout ?? EMPTY_TREE)).map(({ raw, after }) => ({
      raw: `holdout/${raw}`,
      after,
    }));
    const buildsRust = tools.some((tool) => tool.startsWith('cargo') || tool === 'unknown');
    this.#keep = [...lent, ...(buildsRust || existsSync(join(copy.files, 'Cargo.toml')) ? ['target'] : [])];
    await copy.fill(await store.edit(tree, [...inputs, ...held]), this.#keep);
    copy.age([...inputs.map(({ path }) => path), ...stale.filter((path) => existsSync(join(copy.files, path)))]);
    // A build may expect its output directory to exist.
    for (const folder of new Set([...seal.emptyFolders, ...[...omitted].map((path) => dirname(path))])) {
      if (!existsSync(join(copy.files, folder))) mkdirSync(join(copy.files, folder), { recursive: true });
    }
    const objects = await lendRepository(store, copy.files);
    if (objects) {
      const putBack = (await store.changes(left, tree)).map(({ raw }) => raw);
      await showAsCommitted(copy.files, putBack);
      if (protection.programs.includes('git')) await refreshIndex(copy.files);
    }
    this.#place = sandboxAt(site)?.canMount ? this.#mounted(objects) : await this.#relocated(objects);
  }

  #mounted(objects: string | null): CheckPlace {
    const { site, copy } = this;
    const [{ root }, { lent }] = [site, this.original];
    const objectsPlace = join(copy.folder, 'objects');
    if (objects) borrowObjectsAt(copy.files, objectsPlace);
    const borrowed = lent.map((path): Access => {
      // Test runners write into the dependency folder.
      const mode = isDependencyFolder(root, path) ? 'write' : 'read';
      return { path: join(root, path), from: join(root, path), mode };
    });
    return this.#placeAt(root, site.env, [
      { path: root, from: copy.files, mode: 'write' },
      ...borrowed,
      ...cachesIn(root, lent).map((path): Access => ({ path: join(root, path), mode: 'hide' })),
      ...(objects ? [{ path: objectsPlace, from: objects, mode: 'read' } as const] : []),
    ]);
  }

  async #relocated(objects: string | null): Promise<CheckPlace> {
    const { site, copy } = this;
    await mirror(site.root, copy.files, this.original.lent, join(copy.folder, 'mirror'));
    const { outside } = this.seal;
    if (outside) linkRepository(openRepository(site, outside), copy.files, Object.keys(outside.digests));
    const env = await relocatedEnv(site.env, site.root, copy.files);
    return this.#placeAt(copy.files, env, [
      { path: site.root, mode: 'hide' },
      { path: copy.files, mode: 'write' },
      ...(objects ? [{ path: objects, mode: 'read' } as const] : []),
    ]);
  }

  /** Compilers get caches of their own, so that nothing built from other files can pass for these. */
  #placeAt(cwd: string, env: NodeJS.ProcessEnv, access: Access[]): CheckPlace {
    const { site, copy } = this;
    const caches = join(copy.folder, 'caches');
    mkdirSync(caches, { recursive: true });
    this.#forgetBytecode(join(caches, 'python', cwd.slice(parse(cwd).root.length)));
    const own = {
      PYTHONPYCACHEPREFIX: join(caches, 'python'),
      CARGO_TARGET_DIR: env.CARGO_TARGET_DIR && join(caches, 'cargo'),
    };
    const sandbox = sandboxAt(site);
    return {
      cwd,
      folder: copy.files,
      env: { ...env, ...own },
      signal: site.signal,
      confinement: getConfinement(site),
      access: sandbox ? [...accessAround(site), ...access, { path: caches, mode: 'write' }] : [],
    };
  }

  // Python trusts bytecode whose source has the same size and the same time to the second.
  #forgetBytecode(folder: string): void {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (!this.original.lent.includes(name)) rmSync(join(folder, name), { recursive: true, force: true });
    }
  }
}
