import { closeSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../goal/group-by.ts';
import { literally } from '../../goal/text.ts';
import { matcherFor } from '../../workspace/globs.ts';
import type { IgnoredInputs } from '../../workspace/ignored.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { foldersAbove, isAtOrUnder, readText } from '../../workspace/lent/places.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import { CODE, isTestName } from '../protection/conventions.ts';
import type { Site } from '../site.ts';

/** An ignored file or directory that a build makes from the project's source. */
export interface BuildOutput {
  path: string;
  /** Its generated files. For a lent directory, a sample. */
  files: string[];
  /** The directory of the nearest manifest. */
  packageDirectory: string;
  isBuiltFrom(sourcePath: string): boolean;
}

const MAX_SAMPLED_FILES = 5000;
const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml', 'pom.xml', 'build.gradle'];
const BUILD_CONFIGS = ['package.json', 'tsconfig.json', 'tsconfig.build.json', 'Makefile', 'build.sh', 'build.js'];
const OUTPUT_NAME =
  /(^|\/)(dist([-_.]\w+)?|_?build([-_]\w+)?|out|target|obj|esm|cjs|cmake-build-\w+|\.(next|nuxt|output|svelte-kit))$/;
const AMBIGUOUS_OUTPUT_NAME = /(^|\/)(lib|es|bin|output|public|static|gen|generated|compiled|bundles?)$/;
const GENERATOR_OUTPUT_NAME = /(^|\/)(gen|generated)$/;
const DATA_FILE = /\.(jsonl?|ndjson|[ct]sv|parquet|arrow|avro|npy|npz|h5|sqlite3?|db)$/;
const COMPILED_FILE = /\.(o|obj|a|lib|so(\.\d+)*|dylib|dll|exe|node|pyd|class|jar|wasm|beam)$/;
const COMPILED_SOURCE = /\.(c|cc|cpp|cxx|h|hh|hpp|m|s|rs|go|pyx|pxd|java|kt|scala|cs|swift|zig|erl|ex|f90)$/i;
const TRANSPILED_SOURCE = /\.([cm]?tsx?|jsx|coffee|vue|svelte|proto|scss|less)$/;
const GENERIC_STEM = /^(index|main|config|settings|local|env|secrets?|__init__)$/;
const NOT_SOURCE =
  /(^|\/)(\.|(docs?|tests?|__tests__|goals)\/)|\.(md|rst|lock|snap)$|(^|\/)(LICENSE|README|CHANGELOG|NOTES)[^/]*$|(^|\/)package(-lock)?\.json$|-lock\.yaml$/;

/** Classifies the ignored inputs. `.env`, data and whatever `protect` names are never build output. */
export async function findBuildOutputs(site: Site, ignored: IgnoredInputs, snapshot: string): Promise<BuildOutput[]> {
  const { root, snapshots, contract } = site;
  const storedFiles = (await snapshots.store.changes(EMPTY_TREE, ignored.tree)).map(({ path }) => path);
  const lentFiles = ignored.lent.flatMap((path) => (isDependencyFolder(root, path) ? [] : sampleFiles(root, path)));
  const isProtected = contract.protect ? matcherFor(contract.protect) : (): boolean => false;
  const files = [...storedFiles, ...lentFiles].filter((path) => !isProtected(path) && !/(^|\/)\.env[^/]*$/.test(path));
  if (files.length === 0) return [];

  const sources = [...snapshots.store.filesIn(snapshot).keys()].filter((path) => !/(^|\/)\.[^/]*$/.test(path));
  const sourceDirectories = new Set(['.', ...sources.flatMap(foldersAbove)]);
  const sourceStems = new Set(sources.filter(isSourceCode).map(getStem));
  const trackedStems = new Set(sources.map(getStem));
  const transpiledSources = new Map(
    sources.filter((path) => TRANSPILED_SOURCE.test(path)).map((path) => [removeExtensions(path), path]),
  );
  const getTopmostIgnored = (file: string): string =>
    foldersAbove(file).findLast((directory) => !sourceDirectories.has(directory)) ?? file;

  return [...groupBy(files, getTopmostIgnored)].flatMap(([path, contents]): BuildOutput[] => {
    const packageDirectory = findPackageDirectory(root, path);
    const isInPackage = (source: string): boolean => packageDirectory === '.' || isAtOrUnder(source, packageDirectory);
    const isCompiledSource = (source: string): boolean => isInPackage(source) && COMPILED_SOURCE.test(source);
    const output = { path, files: contents, packageDirectory };
    const isCompiled = (file: string): boolean => COMPILED_FILE.test(file) || isExecutableBinary(join(root, file));
    if (contents[0] === path) {
      const original = transpiledSources.get(removeExtensions(path).replace(/_pb2?(_grpc)?$/, ''));
      if (original) return [{ ...output, isBuiltFrom: (source) => source === original }];
      if (isCompiled(path)) return [{ ...output, isBuiltFrom: isCompiledSource }];
    }
    const code = contents.filter((file) => CODE.test(file) || /\.(html|css)$/.test(file));
    const directories = [...new Set(contents.flatMap(foldersAbove))].filter((it) => isAtOrUnder(it, path));
    const hasName = (pattern: RegExp): boolean => [posix.dirname(path), ...directories].some((it) => pattern.test(it));
    const hasBuild = (): boolean => findBuildCommand(root, packageDirectory) !== null;
    const isGenerated =
      code.length > 0
        ? hasName(OUTPUT_NAME) ||
          (hasName(AMBIGUOUS_OUTPUT_NAME) && hasBuild()) ||
          isNamedByBuild(root, packageDirectory, path) ||
          (contents[0] !== path && code.map(getStem).some((it) => sourceStems.has(it) && !GENERIC_STEM.test(it)))
        : hasName(OUTPUT_NAME) && isNamedByBuild(root, packageDirectory, path);
    // A configured build tree holds what its build command needs, beside the objects.
    const isBuildTree = contents.some((file) => /\/(CMakeCache\.txt|build\.ninja|Makefile)$/.test(file));
    if (isGenerated && !isBuildTree) {
      if (hasName(GENERATOR_OUTPUT_NAME) && !hasName(OUTPUT_NAME) && !isNamedByBuild(root, packageDirectory, path)) {
        // A generator reads schemas and its own script. Other code counts only if the output mirrors it.
        const stems = new Set(code.map(getStem).filter((stem) => !GENERIC_STEM.test(stem)));
        const isGeneratorInput = (source: string): boolean =>
          !isSourceCode(source) || /gen|schema/i.test(source) || stems.has(getStem(source));
        return [{ ...output, isBuiltFrom: (source) => isInPackage(source) && isGeneratorInput(source) }];
      }
      const isData = (file: string): boolean => DATA_FILE.test(file) && !trackedStems.has(getStem(file));
      const built = isNamedByBuild(root, packageDirectory, path) ? contents : contents.filter((file) => !isData(file));
      return [{ ...output, files: built, isBuiltFrom: isInPackage }];
    }
    const compiled = contents.filter(isCompiled);
    return compiled.length > 0 ? [{ ...output, files: compiled, isBuiltFrom: isCompiledSource }] : [];
  });
}

/** Whether a build could read this file. Documents, tests and manifests are left out. */
export function isBuildInput(path: string): boolean {
  return !NOT_SOURCE.test(path) && !isTestName(path);
}

export function findPackageDirectory(root: string, path: string): string {
  const hasManifest = (directory: string): boolean =>
    MANIFESTS.some((name) => lstatSync(join(root, directory, name), { throwIfNoEntry: false }));
  return foldersAbove(path).find(hasManifest) ?? '.';
}

/** The command that builds a package, run from `root`. Null if none is known. */
export function findBuildCommand(root: string, packageDirectory: string): string | null {
  const read = (name: string): string | null => readText(root, posix.join(packageDirectory, name));
  const script = read('package.json')?.match(/"(build|compile|bundle)"\s*:\s*"/)?.[1];
  const manager = readText(root, 'pnpm-lock.yaml') ? 'pnpm' : readText(root, 'yarn.lock') ? 'yarn' : 'npm';
  const command =
    (script && `${manager} run ${script}`) ||
    (read('Makefile') !== null && (/^build:/m.test(read('Makefile') ?? '') ? 'make build' : 'make')) ||
    (read('build.sh') !== null && 'sh build.sh') ||
    (read('tsconfig.json') !== null && 'npx tsc');
  if (!command) return null;
  return packageDirectory === '.' ? command : `(cd ${packageDirectory} && ${command})`;
}

function isNamedByBuild(root: string, packageDirectory: string, path: string): boolean {
  const word = literally(posix.relative(packageDirectory, path));
  const mention = new RegExp(`(?<![\\w-])${word}(?![\\w-]|"\\s*:)`);
  const getBuildText = (name: string): string => {
    const text = readText(root, posix.join(packageDirectory, name)) ?? '';
    // Other scripts name inputs too, such as a file that a test command loads.
    const buildEntry =
      /"(main|module|exports|types|bin|import|require|default|out(Dir|File)|(build|compile|bundle)[^"]*)"\s*:.*/g;
    return name.endsWith('.json') ? (text.match(buildEntry)?.join('\n') ?? '') : text;
  };
  return BUILD_CONFIGS.some((name) => mention.test(getBuildText(name)));
}

function isSourceCode(path: string): boolean {
  return CODE.test(path) || COMPILED_SOURCE.test(path);
}

function removeExtensions(path: string): string {
  return path.replace(/(?<=[^/])\.[^/]*$/, '');
}

function getStem(path: string): string {
  return removeExtensions(posix.basename(path));
}

/** ELF or Mach-O. */
function isExecutableBinary(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || (stats.mode & 0o500) !== 0o500) return false;
  const [descriptor, header] = [openSync(file, 'r'), Buffer.alloc(4)];
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  return ['7f454c46', 'cffaedfe', 'cafebabe'].includes(header.toString('hex'));
}

/** The first files at or under `path`, breadth first. */
export function sampleFiles(root: string, path: string): string[] {
  if (!lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files: string[] = [];
  const directories = [path];
  for (const directory of directories) {
    for (const entry of readdirSync(join(root, directory), { withFileTypes: true })) {
      (entry.isDirectory() ? directories : files).push(`${directory}/${entry.name}`);
    }
    if (files.length >= MAX_SAMPLED_FILES) break;
  }
  return files;
}
