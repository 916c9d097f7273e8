import type { Visit } from '../observer.ts';
import { canonical } from '../web/address.ts';
import { searchWeb } from '../web/search.ts';

export async function read(visit: Visit): Promise<void> {
  const { findings } = visit;
  const { hits, problems } = await searchWeb(visit.target, visit);
  for (const problem of problems) findings.gap(problem);
  const found = hits.map(({ url, ...hit }) => ({ ...hit, key: canonical(url), aliases: [canonical(url)], where: url }));
  await findings.each(found, visit, (hit) => findings.item(hit));
}
