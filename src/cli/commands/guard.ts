import { guardScan, guardStatus } from '../../operations/upkeep/guard.ts';
import { project } from '../caller.ts';
import { textOrStdin } from '../terminal/input.ts';
import { result } from '../terminal/output.ts';
import { guardStatusView, scanView } from '../views/guard.ts';

export async function scanCommand(text: string): Promise<void> {
  const scan = guardScan(project(), await textOrStdin(text));
  result(scan, scanView);
  process.exitCode = scan.clean ? 0 : 1;
}

export function guardStatusCommand(): void {
  result(guardStatus(project()), guardStatusView);
}
