import { statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { publishable } from '../../goal/receipt/privacy.ts';
import { Refusal } from '../../goal/refusal.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { writeUnder } from '../../workspace/no-links.ts';
import { holdsUserData } from '../../workspace/overwrite.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { openWorked } from '../session/unsigned.ts';
import { evidenceAt, type FullEvidence, type GoalPage, goalPage, type Timeline, timeline } from './goal-page.ts';
import { type MarkedDiff, markedDiff } from './marked-diff.ts';

const MOST_EARLIER_PAGES = 7;
/** Every report has both, whichever version wrote it. */
const REPORT_MARKERS = ['\n<title>goalseal</title>\n', '\n<script type="application/json" id="report">'];
const MOST_CHARACTERS = 8_000_000;

/** A goal's page with all that its links lead to, for someone who has neither the ledger nor the project. */
export interface Report {
  madeAt: number;
  page: GoalPage;
  /** By the `earlier` that leads to each. */
  timelines: Record<number, Timeline>;
  /** By `<seq> <criterion>`. */
  evidence: Record<string, FullEvidence>;
  /** By iteration, and `all`. */
  diffs: Record<string, MarkedDiff>;
}

export interface ReportRequest {
  slug?: string;
  /** A path from where the caller stands. Default: beside the goal file. */
  out?: string;
  render(report: Report): string;
  /** Asked before a file that is not an earlier report is replaced. */
  consent: Consent<{ file: string }>;
}

/** The whole chain is verified first. */
export async function writeReport(project: Project, request: ReportRequest): Promise<{ slug: string; file: string }> {
  const { slug, chain } = openWorked(project, request.slug);
  chain.verify();
  const out = request.out === undefined ? null : resolve(project.caller.cwd, request.out);
  if (out && (isSpecialFile(out) || !isFolder(dirname(out)))) {
    throw new Refusal('bad_input', `A report cannot be written to ${out}.`, 'Name a file in a folder that exists.');
  }
  const [folder, name] = out ? [dirname(out), basename(out)] : [project.root, `goals/${slug}/report.html`];
  const file = resolve(folder, name);
  const html = request.render(await gather(project, slug));
  if (holdsUserData(file, isReport)) await request.consent({ file });
  writeUnder(folder, name, html);
  return { slug, file };
}

function isReport(content: string): boolean {
  const text = content.replaceAll('\r\n', '\n');
  return text.startsWith('<!doctype html>') && REPORT_MARKERS.every((marker) => text.includes(marker));
}

/** A directory, device or pipe, or a link to a standard stream. A rename would replace it, and not write into it. */
function isSpecialFile(path: string): boolean {
  return path.startsWith('/dev/std') || statSync(path, { throwIfNoEntry: false })?.isFile() === false;
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** If the history is too long, the newest of it is kept. */
async function gather(project: Project, slug: string): Promise<Report> {
  const { contract, ...rest } = await goalPage(project, slug);
  // A source or a notice may name a private mailbox or address, and the page shows neither.
  const { objective, criteria, constraints, scope } = contract;
  const page = { ...rest, lately: [], contract: { objective, criteria, constraints, scope } };
  const whole: Report = { madeAt: Date.now(), page, timelines: {}, evidence: {}, diffs: {} };
  const columns = [...page.timeline.columns];
  for (let { earlier } = page.timeline, pages = 0; earlier !== null && pages < MOST_EARLIER_PAGES; pages++) {
    const stretch = timeline(project, slug, earlier);
    whole.timelines[earlier] = stretch;
    columns.unshift(...stretch.columns);
    earlier = stretch.earlier;
  }

  let room = MOST_CHARACTERS;
  const keep = <Part>(parts: Record<string, Part>, key: string | number, part: Part): void => {
    parts[key] = part;
    room -= JSON.stringify(part).length;
  };
  keep(whole.diffs, 'all', await markedDiff(project, slug));
  for (const { cells, turn, iteration } of columns.reverse()) {
    if (turn && room > 0) keep(whole.diffs, iteration, await markedDiff(project, slug, { iteration }));
    for (const { seq, criterion } of cells) {
      if (room <= 0) break;
      const evidence = evidenceAt(project, slug, seq, criterion);
      keep(
        whole.evidence,
        `${seq} ${criterion}`,
        evidence.secret ? { ...evidence, printed: '', isCut: false } : evidence,
      );
    }
  }
  return forStrangers(whole, project);
}

/** Without credentials, the place of held-out checks, or this machine's paths. */
function forStrangers(whole: Report, { root, home, caller }: Project): Report {
  // On Windows, a file URL and many tools turn the slashes round.
  const names = Object.entries({ [home]: 'GOALSEAL_HOME', [root]: basename(root) }).flatMap(([path, name]) =>
    [...new Set([path, path.replaceAll(sep, '/')])].map((form) => [form, name] as const),
  );
  const json = JSON.stringify(whole, (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    if (key === 'holdout') return 'not shown';
    const text = redactSecrets(value, caller.env);
    // The rules for prose would rewrite code, which a reviewer must see as it is.
    if (key === 'hunks') return text;
    const local = names.reduce(
      (rest, [path, name]) => rest.split(path).join(name),
      text.replace(/file:\/\/\S+/g, pathOf),
    );
    return publishable(local, key === 'run' ? 'command' : 'prose');
  });
  return JSON.parse(json);
}

function pathOf(fileUrl: string): string {
  return unescapeUrl(fileUrl.slice('file://'.length));
}
