import { plain } from '../../goal/text.ts';
import { restoreResult } from '../../operations/tools/results.ts';
import type { RestoreInput } from '../../tools/results/input.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';

export async function restoreCommand(request: RestoreInput): Promise<void> {
  result({ text: await restoreResult(project(), request) }, ({ text }) => plain(text));
}
