import { closeSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { statPath } from '../file-modes.ts';
import { onDisk, type RawPath } from '../git.ts';
import { isCacheName } from '../ignored.ts';
import { hasSecretName } from '../secret-files.ts';

const TRANSIENT_FILE =
  /\.(?:o|obj|a|so|dylib|dll|exe|class|py[od]|beam|map|gcda|gcno|sw[op]|pid|tmp|test|prof)$|-(?:shm|journal)$|^(?:\.aider.*|\.pnp\..*|\.coverage\..*|nohup\.out|next-env\.d\.ts|(?:coverage|junit)\.(?:xml|out|json))$/;
const LOCKFILE = /(?:[.-]lock(?:b|\.json|\.yaml)?|(?:^|\/)npm-shrinkwrap\.json)$/;
const GENERATED_CODE = /[._](?:gen|generated|g|pb|pb2|pb2_grpc|min|bundle)\.\w+$|\.(?:wasm|node)$/;
const WEB_BUNDLE = /(?:^|\/)(?:public|static|assets|site|docs|www|wwwroot)\/.*\.(?:[cm]?js|css|html)$/;
const COMPILED_EXTENSION = /\.(?:d\.[cm]?ts|[cm]?js|css)$/;
const SOURCE_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.scss', '.sass', '.less'];
/** The first four bytes of ELF, 64-bit Mach-O and universal Mach-O files. */
const EXECUTABLE_SIGNATURES = ['7f454c46', 'cffaedfe', 'cafebabe'];

const DOCUMENT =
  /(?<!\.LICENSE)\.(?:md|txt|[ct]sv|sql|db|sqlite3?|pdf|docx?|xlsx?|pptx?|ipynb|parquet|jsonl|dump|bak|patch|pt|ckpt|safetensors)$/;
const SCRATCH_FILE = /(?:^|\/)te?mp\/[^/]+$/;

/** Whether a file in an output directory is of a kind that users keep there, and that no build writes again. */
export function isUserDocument(raw: RawPath): boolean {
  return DOCUMENT.test(raw) || (SCRATCH_FILE.test(raw) && !isTransientFile(raw));
}

/** Caches, logs and object files, which are not worth a backup. */
export function isTransientFile(path: string): boolean {
  return (TRANSIENT_FILE.test(basename(path)) && !hasSecretName(path)) || isCacheName(path);
}

/** Whether an excluded file outside the output directories is one that a build or an installation writes. */
export function isBuildArtifact(root: string, raw: RawPath): boolean {
  if (isTransientFile(raw) || [LOCKFILE, GENERATED_CODE, WEB_BUNDLE].some((pattern) => pattern.test(raw))) return true;
  const stem = raw.replace(COMPILED_EXTENSION, '');
  if (stem !== raw) return SOURCE_EXTENSIONS.some((extension) => statPath(root, stem + extension));
  return isNativeExecutable(root, raw);
}

function isNativeExecutable(root: string, raw: RawPath): boolean {
  const stats = statPath(root, raw);
  if (!stats?.isFile() || (stats.mode & 0o100) === 0) return false;
  let descriptor: number | undefined;
  try {
    const signature = Buffer.alloc(4);
    descriptor = openSync(onDisk(root, raw), 'r');
    readSync(descriptor, signature);
    return EXECUTABLE_SIGNATURES.includes(signature.toString('hex'));
  } catch {
    return false; // It is unreadable, or has just been deleted.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
