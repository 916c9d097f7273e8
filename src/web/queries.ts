import * as z from 'zod';
import { evidenceAt, goalPage, timeline } from '../operations/dashboard/goal-page.ts';
import { markedDiff } from '../operations/dashboard/marked-diff.ts';
import { observationsFor, orientationAt } from '../operations/dashboard/reasoning.ts';
import { researchTitles } from '../operations/dashboard/research-titles.ts';
import { readDossier, readResearch } from '../operations/research/knowledge.ts';
import { editsOf, hasUndoToTakeBack } from '../operations/tools/undo.ts';
import { handlersOf, type Subject } from './handler.ts';

const handler = handlersOf<Subject>();
const whole = z.int().min(0);

/** What the page may read of a goal or a project. */
export const QUERIES = {
  page: handler({}, ({ project, slug }) => goalPage(project, slug)),
  timeline: handler({ before: whole }, ({ project, slug }, { before }) => timeline(project, slug, before)),
  evidence: handler({ seq: whole, criterion: z.string() }, ({ project, slug }, { seq, criterion }) =>
    evidenceAt(project, slug, seq, criterion),
  ),
  diff: handler({ iteration: whole.optional() }, ({ project, slug }, { iteration }) =>
    markedDiff(project, slug, { iteration }),
  ),
  orientation: handler({ seq: whole }, ({ project, slug }, { seq }) => orientationAt(project, slug, seq)),
  observations: handler({ seq: whole, claim: whole }, ({ project, slug }, { seq, claim }) =>
    observationsFor(project, slug, seq, claim),
  ),
  edits: handler({}, async ({ project, slug }) => ({
    edits: await editsOf(project, slug),
    canRedo: await hasUndoToTakeBack(project, slug),
  })),
  research: handler({}, ({ project }) => researchTitles(project)),
  record: handler({ id: z.string() }, ({ project }, { id }) => readResearch(project, id)),
  dossier: handler({ id: z.string() }, ({ project }, { id }) => readDossier(project, id)),
};

export type Queries = typeof QUERIES;
