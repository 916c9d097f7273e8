import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Metafile, OnResolveArgs, OnResolveResult, Plugin } from 'esbuild';

// The AI SDK takes all of zod. Sharing ours would make it four times as large for every command that loads it.
export const ownZodForModels: Plugin = {
  name: 'own-zod-for-models',
  setup({ onResolve, onLoad, resolve }): void {
    const namespace = 'models';
    const copyOf = async ({ path, kind, resolveDir }: OnResolveArgs): Promise<OnResolveResult> => ({
      ...(await resolve(path, { kind, resolveDir })),
      namespace,
    });
    onResolve({ filter: /^zod\b/ }, (args) =>
      /node_modules.(?:ai|@ai-sdk)\b/.test(args.importer) ? copyOf(args) : null,
    );
    onResolve({ filter: /^\./, namespace }, copyOf);
    onLoad({ filter: /$/, namespace }, ({ path }) => ({ contents: readFileSync(path), resolveDir: dirname(path) }));
  },
};

/** Bytecode for these would add megabytes to the package, to save a moment before a model is called. */
export function modelChunksOf({ outputs }: Metafile): string[] {
  return Object.entries(outputs).flatMap(([path, { inputs }]) =>
    Object.keys(inputs).some((input) => /node_modules\/@ai-sdk\/|^models:/.test(input)) ? basename(path) : [],
  );
}
