// Compiling the bundle is most of a short command's time, so the build stores V8's bytecode beside it. It is never
// cached at run time: the usual folders for that can be written by sandboxed checks.

// Unlike `require`, this does not read each of a module's getters, some of which load much more.
const { getBuiltinModule } = process;
const { existsSync, readFileSync } = getBuiltinModule('node:fs');
const { sep } = getBuiltinModule('node:path');
const { Script } = getBuiltinModule('node:vm');

/** Bytecode serves only the Node that made it. Any other compiles the source as usual. */
export const BYTECODE_FOLDER = `bytecode-${process.version}-${process.platform}-${process.arch}`;

export function compileChunk(filename: string, cachedData?: Buffer): InstanceType<typeof Script> {
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}

const loaded = new Map<string, { exports: unknown }>();

/** `require` for the files of the bundle, which all lie in one folder. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const [filename, bytecode] = [__dirname + sep + name, [__dirname, BYTECODE_FOLDER, name].join(sep)];
  const script = compileChunk(filename, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
  script.runInThisContext()(chunk, chunk.exports, requireFromChunk, filename, __dirname);
  return chunk.exports;
}

function requireFromChunk(id: string): unknown {
  return id.startsWith('./') ? loadChunk(id.slice(2)) : (getBuiltinModule(id) ?? require(id));
}
