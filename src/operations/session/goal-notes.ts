import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { namesIn } from '../../agents/json-lines.ts';
import { fill, tagged } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import { parseGoalNote, renderGoalNote } from '../../goal/session/goal-note.ts';
import { requirementsOf, type SessionOutline } from '../../goal/session/requirements.ts';
import { checkSlug, isSlug, slugFrom } from '../../goal/slug.ts';
import { firstBytes, listOf } from '../../goal/text.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import type { Goal } from '../../loop/goal.ts';
import { writeUnder } from '../../workspace/no-links.ts';
import { goalNoteName, SIGNPOSTS, type SignpostHost, writeSignpost } from '../../workspace/session-notes.ts';
import type { Project } from '../project.ts';
import template from './signpost.md';

const MAX_NOTE_BYTES = 1_000_000;

/** Writes session-goals/<slug>.md. It starts nothing. */
export function createGoalNote(
  project: Project,
  outline: SessionOutline,
  name?: string,
): { slug: string; file: string } {
  requirementsOf(outline);
  const slug = name === undefined ? slugFrom(outline.objective) : checkSlug(name);
  const [file, text] = [goalNoteName(slug), renderGoalNote(slug, outline)];
  const commandsOf = ({ criteria = [] }: SessionOutline): string[] => criteria.map(({ run = '' }) => run.trim());
  if (!isDeepStrictEqual(commandsOf(parseGoalNote(text)), commandsOf(outline)))
    throw new Refusal(
      'bad_input',
      `The criteria would not read back from ${file} as they were given.`,
      'Keep each command to one line, and close any code block in the objective.',
    );
  refuseIfGuarded(text, { what: 'The goal' }, { home: project.home, env: project.caller.env });
  if (existsSync(join(project.root, file)))
    throw new Refusal('bad_input', `${file} exists already.`, 'Edit it, or choose another name with --name.');
  writeUnder(project.root, file, text);
  return { slug, file };
}

export function goalNoteSlugs({ root }: Project): string[] {
  return namesIn(join(root, 'session-goals'))
    .flatMap((name) => (name.endsWith('.md') ? name.slice(0, -3) : []))
    .filter(isSlug);
}

export function goalNotes(project: Project): string {
  const slugs = goalNoteSlugs(project);
  return slugs.length > 0
    ? `Name one of session-goals/: ${listOf(slugs, 30)}.`
    : 'session-goals/ is empty. `create-goal` writes a goal there.';
}

/** Null if there is none of that name, or if a goal of that name is open, which is then what is meant. */
export function readGoalNote(project: Project, slug: string): SessionOutline | null {
  const { status } = project.stateOf(slug).standing;
  if (project.chainOf(slug) && status !== 'done' && status !== 'cancelled' && status !== 'draft') return null;
  const path = join(project.root, goalNoteName(checkSlug(slug)));
  if (!existsSync(path)) {
    if (project.slugs.includes(slug)) return null;
    throw new Refusal('not_found', `${goalNoteName(slug)} does not exist.`, goalNotes(project));
  }
  if (!statSync(path).isFile() || statSync(path).size > MAX_NOTE_BYTES)
    throw new Refusal('bad_input', `${goalNoteName(slug)} is not a file of at most 1 MB.`, 'Shorten it.');
  return parseGoalNote(decodeText(readFileSync(path)));
}

function decodeText(bytes: Buffer): string {
  // Windows PowerShell writes UTF-16, with a byte order mark.
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** Writes the goal where those of `hosts` that read a file will find it, and gives the files' names. */
export function signpost(goal: Goal, hosts: readonly string[]): string[] {
  const { objective, criteria } = goal.contract;
  const text = fill(template, {
    objective: tagged('objective', firstBytes(objective, 8000)),
    criteria: tagged(
      'criteria',
      criteria
        .map(({ id, ask, run, holdout }) => `- ${id}: ${holdout ? 'a held-out check' : (ask ?? run ?? '')}`)
        .join('\n'),
    ),
  }).trim();
  return (Object.keys(SIGNPOSTS) as SignpostHost[])
    .filter((host) => hosts.includes(host) && writeSignpost(goal.root, host, goal.chain.entry.id, text))
    .map((host) => SIGNPOSTS[host]);
}
