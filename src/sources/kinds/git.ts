import { listOf } from '../../goal/text.ts';
import { readLog } from '../git-log.ts';
import type { Visit } from '../observer.ts';

export async function read(visit: Visit): Promise<void> {
  const { findings, limit, target } = visit;
  const { commits, isCut } = await readLog(visit, [`--max-count=${limit + 1}`], target);
  if (isCut) findings.gap('the log is over 32 MiB long, so older commits were left out');
  const found = commits.map(({ hash, time, author, title, body, files }) => {
    const text = [`Author: ${author}`, files.length > 0 && `Files: ${listOf(files, 20)}`, `\n${body}`];
    const key = `commit ${hash}`;
    return { key, aliases: [key], where: hash, title, text: text.filter(Boolean).join('\n'), time };
  });
  await findings.each(found, visit, (commit) => findings.item(commit));
}
