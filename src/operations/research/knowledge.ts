import type { Dossier } from '../../research/dossier/dossier.ts';
import type { ResearchRecord } from '../../research/records/record.ts';
import { dossierShelf, recordShelf } from '../../research/records/shelf.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';

export interface ResearchList {
  version: 1;
  records: ResearchRecord[];
}

/** The accepted records, newest first. */
export function listResearch(project: Project, limit = 20): ResearchList {
  const shelf = recordShelf(toolContextOf(project));
  // An id starts with its time.
  return { version: 1, records: shelf.take(shelf.ids().reverse(), limit) };
}

export function readResearch(project: Project, id: string): ResearchRecord {
  return recordShelf(toolContextOf(project)).read(id);
}

/** In the order of their ids. There is one for each seed. */
export function listDossiers(project: Project, limit = 20): Dossier[] {
  const shelf = dossierShelf(toolContextOf(project));
  return shelf.take(shelf.ids(), limit);
}

export function readDossier(project: Project, id: string): Dossier {
  return dossierShelf(toolContextOf(project)).read(id);
}
