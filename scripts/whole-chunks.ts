import { basename, relative } from 'node:path';
import { build, type Metafile, type OnResolveResult, type OutputFile, type Plugin } from 'esbuild';

const WHOLE = [
  'src/cli/commands/status.ts',
  'src/cli/commands/hook.ts',
  'src/operations/session/screen/screen-shell.ts',
  'src/operations/session/hooks/edits.ts',
];
const INLINED = /\/(?:before-tool|after-tool|glance)\.ts$/;
/** It holds the state of the process, so there must be one of it. */
const SHARED = /\/cli\/mode\.ts$/;

/**
 * Hooks and `status` are called all the time, and would load some thirty small chunks that they share with other commands.
 * These stand in for their chunks, and each has its own copy of what it needs. So a class in them is not the same as outside.
 */
export async function wholeChunks({ outputs }: Metafile): Promise<OutputFile[]> {
  const chunkOf = new Map(Object.entries(outputs).map(([path, { entryPoint }]) => [entryPoint, basename(path)]));
  const keepLazy: Plugin = {
    name: 'keep-lazy',
    setup({ onResolve }): void {
      onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }): OnResolveResult | null => {
        const source = relative('.', `${resolveDir}/${path}`).replaceAll('\\', '/');
        if (!SHARED.test(source) && (kind !== 'dynamic-import' || INLINED.test(path))) return null;
        return { path: `./${chunkOf.get(source)}`, external: true };
      });
    },
  };
  const { outputFiles } = await build({
    entryPoints: WHOLE.map((source) => ({ in: source, out: basename(chunkOf.get(source) ?? '', '.cjs') })),
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.20',
    plugins: [keepLazy],
    write: false,
  });
  return outputFiles;
}
