import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CodeIndex } from '../../tools/index/code-index.ts';
import type { Desk } from '../desk.ts';
import type { Model } from '../model.ts';
import type { ProjectFiles } from '../reading/project-files.ts';
import type { DossierNode } from './dossier.ts';

export type Entity = Pick<DossierNode, 'type' | 'name'> & { about?: string };

/** What one source knows of an entity that is being followed. */
export interface Lead {
  entity: Entity;
  relation: string;
  /** The new entity is the subject, as in "a.ts defines x" when x is being followed. */
  isInward?: boolean;
  /** Where it was seen, without the source's name. */
  at: string;
}

/** What the trails share. */
export interface Ground extends Desk {
  index: CodeIndex;
  files: ProjectFiles;
  model: Model | null;
  /** Whether a person gave the seed, which may then be a private address. */
  isSigned: boolean;
}

/** A source of a dossier. It takes a whole round at once, and gives the leads for each node, best first. */
export type Trail = (nodes: readonly DossierNode[]) => Promise<Lead[][]>;

export function idOf({ type, name }: Entity): string {
  return `${type}:${type === 'user' || type === 'concept' ? name.toLowerCase() : name}`;
}

/** Follows one node after another, with a pause between them in which a stop is seen and the heartbeat goes out. */
export async function inTurn(
  { run }: Ground,
  nodes: readonly DossierNode[],
  leadsOf: (node: DossierNode, at: number) => Lead[],
): Promise<Lead[][]> {
  const leads: Lead[][] = [];
  for (const node of nodes) {
    await nextTurn();
    leads.push(run.signal.aborted ? [] : leadsOf(node, leads.length));
  }
  return leads;
}
