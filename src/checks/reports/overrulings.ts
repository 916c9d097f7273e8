import { join } from 'node:path';
import { parsed } from '../../workspace/lent/declarations.ts';
import { readBounded } from './files.ts';
import { projectFile, type ReportRequest } from './request.ts';

/**
 * The file `by` decided how the script or test file `judge` ended: it exited, caught a crash or called for a skip.
 * Or it was loaded in place of the standard module that it `shadows`. Or something `replaced` a function that asserts.
 */
export type Overruling = { by: string; judge: string } | { by: string; shadows: string } | { replaced: string };

export function readOverrulings({ scratch, root }: ReportRequest): Overruling[] {
  const read = (line: string): Overruling => {
    const { judge, shadows, by, replaced } = JSON.parse(line);
    if (replaced) return { replaced: String(replaced) };
    return { by: projectFile(root, by), ...(judge ? { judge: projectFile(root, judge) } : { shadows }) };
  };
  const lines = new Set(readBounded(join(scratch, 'overrulings'))?.split('\n'));
  return [...lines].flatMap((line) => parsed(line, read) ?? []);
}
