import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Contract } from '../../goal/contract/contract.ts';
import { horizonTermsOf, linkedGoals } from '../../goal/horizon/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { goalFileName } from '../../workspace/project.ts';
import type { Project } from '../project.ts';

/** What the goal file alone can't show: a circle of links, and a tracked folder. */
export function refuseUnsoundHorizon(project: Project, slug: string, contract: Contract): void {
  const terms = horizonTermsOf(contract);
  const next = `Edit ${goalFileName(slug)} and sign it again.`;
  const ways = new Map(linkedGoals(terms).map((linked) => [linked, `${slug} links ${linked}`]));
  for (const [linked, way] of ways) {
    if (linked === slug) throw new Refusal('bad_input', `${way}, so it could never be done.`, next);
    for (const further of linkedGoals(project.stateOf(linked).terms.horizon)) {
      if (!ways.has(further)) ways.set(further, `${way}, which links ${further}`);
    }
  }
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const folder = terms?.track.files.find((path) => isFolder(join(project.root, path)));
  if (folder) throw new Refusal('bad_input', `track.files names ${oneLine(folder, 200)}, which is a folder.`, next);
}
