import { isAbsolute, relative, sep } from 'node:path';

export interface ReportRequest {
  /** What the command was seen to reach, such as 'jest' or 'go test'. 'unknown' stands for anything opaque. */
  tools: readonly string[];
  /** The project root as the command sees it. */
  root: string;
  /** Where those same files are for us. It differs from `root` when a copy is mounted there. */
  folder: string;
  /** An empty folder that the command can write to. The caller removes it. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  /** A glob, relative to `root`, of JUnit XML files that the command writes. */
  junit?: string;
}

export function projectFile(root: string, file: string): string {
  return (isAbsolute(file) ? relative(root, file) || '.' : file).replaceAll(sep, '/');
}
