import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join, posix } from 'node:path';
import { readBounded } from './files.ts';
import wrapper from './injected/go.text.cjs';
import program from './injected/program.text.cjs';
import type { Injection } from './injection.ts';
import type { ReportRequest } from './request.ts';
import type { Runner } from './runner.ts';

// As text, or inside an event of `go test -json`.
const UNBUILT = /(?:^|"Output":")FAIL(?:\t|\\t)(\S+) \[(?:build|setup) failed\]/m;

/** A test's `file` is its package's folder. */
export const GO: Runner = {
  tools: ['go test'],
  inject(injection): void {
    const flags = injection.env.GOFLAGS || savedFlags(injection.env);
    injection.writeScript('program', program);
    const command = [process.execPath, injection.writeScript('go', wrapper)];
    // GOFLAGS has no escapes, and an -exec of the user's own must stay in charge.
    if (/-exec\b/.test(flags) || /['"]/.test(command.join())) return;
    injection.env.GOFLAGS = `${flags} ${execFlag(injection, command)}`.trim();
  },
  build: { stream: 'stdout', line: UNBUILT, unloadable: foldersWithTests },
};

/** Go 1.19 refuses quotes in GOFLAGS, so where it can be, the command is named in one word. */
function execFlag(injection: Injection, command: readonly string[]): string {
  if (process.platform === 'win32') return `'-exec="${command.join('" "')}"'`;
  const launcher = injection.writeLauncher('go/goalseal-go', command);
  if (!/\s/.test(launcher)) return `-exec=${launcher}`;
  injection.append('PATH', dirname(launcher), delimiter);
  return '-exec=goalseal-go';
}

/** What `go env -w` saved, which the variable would hide. */
function savedFlags({ GOENV, HOME = '', XDG_CONFIG_HOME, APPDATA = '' }: NodeJS.ProcessEnv): string {
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    win32: APPDATA,
    darwin: join(HOME, 'Library', 'Application Support'),
  };
  const file = GOENV || join(folders[process.platform] ?? (XDG_CONFIG_HOME || join(HOME, '.config')), 'go', 'env');
  return readBounded(file)?.match(/^GOFLAGS=(.*)/m)?.[1] ?? '';
}

async function foldersWithTests(lines: readonly string[], { folder }: ReportRequest): Promise<string[]> {
  if (lines.length === 0) return [];
  const { glob } = await import('tinyglobby');
  const manifests = await glob('**/go.mod', { cwd: folder, ignore: ['**/node_modules'], followSymbolicLinks: false });
  const packages = lines.flatMap((line) => line.match(UNBUILT)?.[1] ?? []);
  return manifests
    .flatMap((manifest) => {
      const module = readBounded(join(folder, manifest))?.match(/^module\s+"?([^\s"]+)/m)?.[1];
      if (!module) return [];
      const inside = packages.filter((name) => `${name}/`.startsWith(`${module}/`));
      return inside.map((name) => posix.join(posix.dirname(manifest), name.slice(module.length)));
    })
    .filter((path) => holdsTests(join(folder, path)));
}

function holdsTests(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => name.endsWith('_test.go'));
}
