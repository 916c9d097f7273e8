import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { GRAMMARS } from '../src/tools/index/languages.ts';

const require = createRequire(import.meta.url);

export const GRAMMAR_PACKAGE: string = dirname(require.resolve('@vscode/tree-sitter-wasm/package.json'));

/** Puts tree-sitter, and only the grammars that the index reads, in the package. */
export function copyGrammars(): void {
  mkdirSync('dist/grammars');
  copyFileSync(require.resolve('web-tree-sitter/web-tree-sitter.wasm'), 'dist/grammars/runtime.wasm');
  for (const name of GRAMMARS) {
    copyFileSync(join(GRAMMAR_PACKAGE, 'wasm', `tree-sitter-${name}.wasm`), `dist/grammars/${name}.wasm`);
  }
}
