import { count, oneLine } from '../../goal/text.ts';
import type { Project } from '../project.ts';
import { listDossiers, listResearch } from '../research/knowledge.ts';

const MOST = 100;

export interface ResearchTitle {
  id: string;
  title: string;
  size: string;
  createdAt: string;
}

/** The titles of a project's research records and dossiers. */
export function researchTitles(project: Project): Record<'records' | 'dossiers', ResearchTitle[]> {
  return {
    records: listResearch(project, MOST).records.map(({ id, question, findings, createdAt }) => ({
      id,
      title: oneLine(question, 200),
      size: count(findings.length, 'finding'),
      createdAt,
    })),
    dossiers: listDossiers(project, MOST).map(({ id, seed, nodes, createdAt }) => ({
      id,
      title: oneLine(seed, 200),
      size: count(nodes.length, 'entity', 'entities'),
      createdAt,
    })),
  };
}
