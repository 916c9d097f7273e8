import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import crossSpawn from 'cross-spawn';

export interface Launch {
  /** A line for the shell, or a program with its arguments. */
  command: string | readonly [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** File descriptors from 3 up. Not on Windows. */
  extraDescriptors?: readonly ('ipc' | 'pipe')[];
}

/** Starts a process that outlives a kill of this one, so that the watchdog can find the whole tree by its id. */
export function startLeader(launch: Launch, input: 'ignore' | 'pipe'): ChildProcess {
  if (process.platform !== 'win32')
    return startCommand(launch, { detached: true, stdio: [input, 'pipe', 'pipe', ...(launch.extraDescriptors ?? [])] });
  // On Windows a child that is not detached dies with us and orphans its own. One that is has no console, and the
  // programs that it starts would each open a window. So a detached keeper stands in between.
  const keeper = spawn(process.execPath, [createRequire(import.meta.url).resolve('#keeper')], {
    detached: true,
    windowsHide: true,
    stdio: [input, 'pipe', 'pipe', 'ipc'],
    env: { PATH: process.env.PATH, PATHEXT: process.env.PATHEXT, ComSpec: process.env.ComSpec },
  });
  keeper.once('spawn', () => keeper.send(launch));
  return keeper.on('message', (cause: string) => keeper.emit('error', new Error(cause)));
}

export function startCommand({ command, cwd, env }: Launch, how: SpawnOptions): ChildProcess {
  const options = { ...how, cwd, env, windowsHide: true };
  // cross-spawn starts Windows' .cmd shims. Given a shell line there, it would take every exit code 1 for a missing program.
  if (typeof command === 'string') return spawn(command, { ...options, shell: true });
  return crossSpawn(command[0], command.slice(1), options);
}
