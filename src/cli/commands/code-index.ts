import { index } from '../../operations/tools/code-index.ts';
import type { IndexInput } from '../../tools/index/input.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';

export async function indexCommand(request: IndexInput): Promise<void> {
  const { data, text } = await index(project(), request);
  result(data, () => text);
}
