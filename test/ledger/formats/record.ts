// Records what a release stores and prints: tsx test/ledger/formats/record.ts BUILT_CHECKOUT FORMAT
// Run it once for each format, at its release. The files of a released format never change.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { collectJsonFields, collectMcpTools } from '../../support/public-interface.ts';
import { type Archive, RECORDING_DIRECTORY, StoredHome } from '../../support/stored-home.ts';
import { recordHome } from './record-home.ts';

/** Caches, and what names the machine. */
const EXCLUDED = /^(?:bin|tmp|state\/(?:copies|locks))(?:\/|$)|\/\.git\/logs/;

const [checkout, format] = [resolve(process.argv[2]), Number(process.argv[3])];

function createEmptyHome() {
  rmSync(RECORDING_DIRECTORY, { recursive: true, force: true });
  mkdirSync(RECORDING_DIRECTORY);
  return new StoredHome(RECORDING_DIRECTORY, join(checkout, 'dist/goalseal.cjs'));
}

function createArchive(home: StoredHome): Archive {
  // Free pages still hold deleted leases, which name the machine.
  const connection = home.connect();
  connection.exec('VACUUM');
  connection.close();
  const names = readdirSync(home.base, { recursive: true, encoding: 'utf8' }).filter((name) => !EXCLUDED.test(name));
  return Object.fromEntries(
    names.sort().map((name) => {
      if (statSync(join(home.base, name)).isDirectory()) return [name, null];
      const bytes = readFileSync(join(home.base, name));
      const isText = !bytes.includes(0) && Buffer.from(bytes.toString()).equals(bytes);
      return [name, isText ? { text: bytes.toString() } : { base64: bytes.toString('base64') }];
    }),
  );
}

/** A field counts as documented if each key of its path is a word of the docs or of the library's types. */
function createDocumentedFilter() {
  const pages = readdirSync(join(checkout, 'docs')).filter((name) => name.endsWith('.md'));
  const paths = [...pages.map((name) => `docs/${name}`), 'src/library/api.ts'];
  const words = new Set(paths.flatMap((path) => readFileSync(join(checkout, path), 'utf8').match(/\w+/g)));
  return (path: string) => path.match(/[^.[\]]+/g)?.every((key) => words.has(key));
}

const recordedHome = createEmptyHome();
await recordHome(recordedHome);
const archive = JSON.stringify(createArchive(recordedHome));
writeFileSync(`test/ledger/formats/${format}-home.json.br`, brotliCompressSync(archive));

const home = createEmptyHome().restore(format);
const isDocumented = createDocumentedFilter();
const tools = await collectMcpTools(home);
const commands = Object.entries(collectJsonFields(home)).map(([command, { exitCode, fields }]) => [
  command,
  { exitCode, fields: fields.filter(isDocumented).join(' ') },
]);
const publicInterface = { tools, commands: Object.fromEntries(commands) };
writeFileSync(`test/ledger/formats/${format}-interface.json`, `${JSON.stringify(publicInterface, null, 2)}\n`);
rmSync(RECORDING_DIRECTORY, { recursive: true });
