import { MAX_FILE_BYTES } from '../../goal/text.ts';
import { taskSchema } from '../../planner/schema.ts';
import type { Task } from '../../planner/task.ts';

/** The careful reader names lines and fixes, but is slow. So sound JSON, as programs write large tasks, goes round it. */
export async function parseTask(bytes: Uint8Array, fileName: string): Promise<Task> {
  const quick = taskSchema.safeParse(bytes.length <= MAX_FILE_BYTES && asJson(bytes));
  if (quick.success) return quick.data;
  const { parseYamlFile } = await import('../../goal/yaml/file.ts');
  return parseYamlFile(bytes, fileName, taskSchema);
}

function asJson(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    const task = JSON.parse(text);
    // JSON.parse lets the last of two equal keys win in silence. Counting them shows whether any was lost.
    const keys = [task, ...task.actions].reduce((sum, entry) => sum + Object.keys(entry).length, 0);
    return keys === text.match(/"\s*:/g)?.length ? task : null;
  } catch {
    return null;
  }
}
