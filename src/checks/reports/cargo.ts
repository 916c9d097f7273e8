import cargo from './injected/cargo.text.cjs';
import program from './injected/program.text.cjs';
import rustdoc from './injected/rustdoc.text.cjs';
import type { Runner } from './runner.ts';

const UNBUILT = /^\S*error\S*:\S* could not compile `([^`]+)` \(([^)]+)\)/m;
const SYSTEMS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['UNKNOWN_LINUX_GNU', 'UNKNOWN_LINUX_MUSL'],
  darwin: ['APPLE_DARWIN'],
  win32: ['PC_WINDOWS_MSVC', 'PC_WINDOWS_GNU'],
};

/** A test's `file` is its package's name, and its name starts with its target's. */
export const CARGO: Runner = {
  tools: ['cargo test'],
  inject(injection): void {
    const { env } = injection;
    injection.writeScript('program', program);
    env.GOALSEAL_CARGO_RUNNER = injection.writeScript('cargo', cargo);
    // Cargo splits the value at spaces, so no path that may hold one can be in it.
    const node = /\s/.test(process.execPath) ? 'node' : process.execPath;
    for (const system of SYSTEMS[process.platform] ?? []) {
      const variable = `CARGO_TARGET_${process.arch === 'arm64' ? 'AARCH64' : 'X86_64'}_${system}_RUNNER`;
      env[variable] = `${node} -e require(process.env.GOALSEAL_CARGO_RUNNER) -- ${env[variable] ?? ''}`.trim();
    }
    if (process.platform === 'win32') return;
    const command = [process.execPath, injection.writeScript('rustdoc', rustdoc), env.RUSTDOC ?? 'rustdoc'];
    env.RUSTDOC = injection.writeLauncher('rustdoc', command);
  },
  build: { stream: 'stderr', line: UNBUILT, unloadable: packagesWithBrokenTests },
};

/** Cargo builds a test target even for code that has no tests, so one counts only if its code compiles without them. */
async function packagesWithBrokenTests(lines: readonly string[]): Promise<string[]> {
  const broken = lines.map((line) => {
    const [, name = '', target = ''] = line.match(UNBUILT) ?? [];
    return { name, target };
  });
  return broken
    .filter(({ target }) => /^test | test$/.test(target))
    .filter(({ name, target }) => !broken.some((other) => other.name === name && `${other.target} test` === target))
    .map(({ name }) => name);
}
