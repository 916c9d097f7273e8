import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWebAddress } from '../../goal/text.ts';
import { askable } from '../../research/asking.ts';
import { type Collecting, collect } from '../../research/dossier/collect.ts';
import type { Dossier } from '../../research/dossier/dossier.ts';
import { pageOf } from '../../research/dossier/page.ts';
import { dossierShelf } from '../../research/records/shelf.ts';
import { shelve } from '../../research/records/store.ts';
import { isInside, projectPath } from '../../workspace/paths.ts';
import { actorOf } from '../actor.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import { type DeskRequest, withDesk } from './desk.ts';

export type DossierRequest = DeskRequest & Omit<Collecting, 'isSigned'>;

export interface Collected extends Dossier {
  /** Where it was saved. */
  files: string[];
}

/** Collects a dossier and stores it, in place of any earlier one on the same seed. */
export async function dossier(project: Project, request: DossierRequest): Promise<Collected> {
  const context = toolContextOf(project);
  const given = askable(request.seed, 'seed', context);
  // A path is typed from where the person stands.
  const path = resolve(project.caller.cwd, given);
  const seed =
    /[./\\]/.test(given) && isInside(project.root, path) && existsSync(path) ? projectPath(project.root, path) : given;
  const isSigned = actorOf(project).kind === 'person';
  const work = { kind: 'dossier', hasAddresses: isWebAddress(seed), search: 'service' } as const;
  const found = await withDesk(project, { ...request, ...work }, (desk, model) =>
    collect(desk, { ...request, seed, isSigned }, model),
  );
  return { ...found, files: shelve(dossierShelf(context), found, pageOf(found)) };
}
