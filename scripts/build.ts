import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile, transform } from 'esbuild';
import { buildPage } from './build-page.ts';
import { copyGrammars, GRAMMAR_PACKAGE } from './copy-grammars.ts';
import { writeLauncher } from './launcher.ts';
import { modelChunksOf, ownZodForModels } from './model-libraries.ts';
import { buildPiPackage } from './pi-package.ts';
import { defineReducerDigest } from './projection-version.ts';
import { wholeChunks } from './whole-chunks.ts';

// Start-up time decides how the command feels, so each command loads only its own chunks, as CommonJS.
// esbuild splits only ES modules, hence two passes.
async function bundle(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    entryPoints: {
      main: 'src/cli/main.ts',
      mode: 'src/cli/mode.ts',
      library: 'src/library/open-project.ts',
      keeper: 'src/process/keeper-main.ts',
      watchdog: 'src/loop/watchdog-main.ts',
      'web-runner': 'src/web/runner-main.ts',
      'index-worker': 'src/tools/index/worker-main.ts',
    },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    chunkNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.20',
    external: ['@photostructure/sqlite'],
    loader: { '.md': 'text', '.text.cjs': 'text', '.text.py': 'text', '.text.sh': 'text' },
    alias: {
      // Its ES build takes import.meta.url for a URL, which the second pass makes a path.
      'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs',
      // Its main build hides its imports from a bundler.
      'jsonc-parser': './node_modules/jsonc-parser/lib/esm/main.js',
    },
    plugins: [ownZodForModels],
    metafile: true,
    write: false,
  });
  rmSync('dist', { recursive: true, force: true });
  mkdirSync('dist');
  const define = { 'import.meta.url': '__filename', ...defineReducerDigest() };
  for (const { path, text } of [...outputFiles, ...(await wholeChunks(metafile))]) {
    const { code } = await transform(text, {
      format: 'cjs',
      // So that an ES module can import the library's exports by name.
      platform: 'node',
      supported: { 'dynamic-import': false },
      define,
      banner: "'use strict';",
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
    });
    writeFileSync(path, code);
  }
  copyFileSync('src/library/api.ts', 'dist/library.d.cts');
  copyGrammars();
  return metafile;
}

function licencesOf(...bundles: Metafile[]): string {
  const folders = new Set(
    bundles
      .flatMap(({ inputs }) => Object.keys(inputs))
      .flatMap((path) => path.match(/^(?!models:).*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  return [...folders, GRAMMAR_PACKAGE]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) =>
            `# ${folder.replaceAll('\\', '/').split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, name), 'utf8')}`,
        ),
    )
    .join('\n\n');
}

const metafile = await bundle();
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licencesOf(metafile, await buildPage()));
await writeLauncher(modelChunksOf(metafile));
await buildPiPackage();
