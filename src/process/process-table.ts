import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';

/** Children inherit it, so it finds descendants that left their process group and lost their parent. */
export const MARK_VARIABLE = 'GOALSEAL_MARKS';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Tells a process from a later one that reuses its id. Empty where it cannot be known. */
  startedAt: string;
  hasMark(mark: string): boolean;
}

/** Living processes. Empty on Windows, and inside a macOS sandbox, which does not let `ps` start. */
export function listProcesses(): ProcessInfo[] {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') return askPs(['-ax']) ?? [];
  return readdirSync('/proc').flatMap((name) => (/^\d/.test(name) ? (readProc(Number(name)) ?? []) : []));
}

export function findProcess(pid: number): ProcessInfo | undefined {
  if (process.platform === 'linux') return readProc(pid);
  const listed = process.platform === 'win32' ? null : askPs(['-p', String(pid)]);
  if (listed) return listed[0];
  return signal(pid, 0) ? { pid, parent: 0, group: 0, startedAt: '', hasMark: () => false } : undefined;
}

export function ancestorsOf(pid: number): number[] {
  const parent = findProcess(pid)?.parent;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** False if the process is gone. One that may not be signalled is still there. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

const KERNEL_THREAD_FLAG = 0x200000;
const statBuffer = Buffer.alloc(1024);

// The fields are those of proc_pid_stat(5), counted from the one after the command's name.
function readProc(pid: number): ProcessInfo | undefined {
  const stat = unlessGone(() => {
    const file = openSync(`/proc/${pid}/stat`, 'r');
    try {
      return statBuffer.toString('latin1', 0, readSync(file, statBuffer));
    } finally {
      closeSync(file);
    }
  });
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
  if (!stat || fields[0] === 'Z' || Number(fields[6]) & KERNEL_THREAD_FLAG) return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startedAt: fields[19] ?? '',
    hasMark: (mark: string): boolean => unlessGone(() => readFileSync(`/proc/${pid}/environ`, 'latin1')).includes(mark),
  };
}

/** Null if `ps` did not answer. It exits with 1, and says nothing, when no process matches. */
function askPs(selection: string[]): ProcessInfo[] | null {
  const { status, stdout, stderr } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('/bin/ps', [...selection, '-wwE', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      maxBuffer: 1 << 28,
    });
  return status === 0 || (status === 1 && !stderr) ? parsePs(stdout) : null;
}

export function parsePs(table: string): ProcessInfo[] {
  // Only a line feed ends a row: a command may hold the other characters that end a line in a pattern.
  return table.split('\n').flatMap((row) => {
    const [, pid, parent, group, startedAt = '', rest = ''] =
      /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/s.exec(row) ?? [];
    const hasMark = (mark: string): boolean => rest.includes(mark);
    return pid ? { pid: Number(pid), parent: Number(parent), group: Number(group), startedAt, hasMark } : [];
  });
}

/** A process may end, or belong to someone else, between being listed and being read. */
function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
