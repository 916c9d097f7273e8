import { count } from '../../goal/text.ts';
import { formatCount } from '../../goal/units.ts';
import { gc } from '../../operations/upkeep/gc.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';

export async function gcCommand(): Promise<void> {
  result(await gc(project()), ({ results, caches, drafts, edits }) => {
    const deleted = `${count(results.files, 'stored result')}, ${count(drafts.files, 'research draft')} and ${count(caches.files, 'search cache')}`;
    const bytes = formatCount(results.bytes + drafts.bytes + caches.bytes);
    return `Deleted ${deleted} (${bytes} bytes), and the snapshots of ${count(edits, 'edit')}.`;
  });
}
