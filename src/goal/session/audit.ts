import type { Finding } from '../state/evidence.ts';
import { oneLine } from '../text.ts';
import type { Requirement } from './requirements.ts';

/** A tool call as a hook saw it end. */
export interface ToolResult {
  at: number;
  tool: string;
  kind: 'shell' | 'edit' | 'other';
  /** What it is cited by: the command, the file or the address. */
  subject: string;
  /** Null where the host does not say. */
  ok: boolean | null;
  /** It is known to have changed the project. */
  edits?: boolean;
  /** It ran in a folder outside the project. */
  isOutside?: boolean;
  callId?: string;
}

export interface Citation {
  criterion: string;
  result: string;
}

export interface AuditRecord {
  /** Oldest first. Null where no hook records any. */
  results: readonly ToolResult[] | null;
  root: string;
  lastEdit: { at: number; path: string };
  /** Why a command's success would show nothing, if that is so. */
  weaknessOf(command: string): string | null;
}

export interface Audit {
  findings: Finding[];
  /** What each finding rests on, by the criterion's id. */
  accepted: Citation[];
  /** A line for each citation that does not hold. */
  problems: string[];
}

/** Holds each citation against what was recorded. It remembers nothing, so asking again gets the same answer. */
export function audit(requirements: readonly Requirement[], cited: readonly Citation[], record: AuditRecord): Audit {
  const findings = new Map<string, Finding>();
  const accepted = new Map<string, Citation>();
  const problems: string[] = [];
  for (const { criterion, result } of cited) {
    const requirement = requirements.find(({ id, text }) => id === criterion || text === criterion);
    const outcome = requirement
      ? weigh(requirement, tidy(result), record)
      : `there is no such criterion. The ids are ${requirements.map(({ id }) => id).join(', ')}`;
    if (typeof outcome === 'string') problems.push(`${oneLine(requirement?.id ?? criterion, 80)}: ${outcome}.`);
    else {
      findings.set(outcome.criterion, outcome);
      accepted.set(outcome.criterion, { criterion: outcome.criterion, result });
    }
  }
  return { findings: [...findings.values()], accepted: [...accepted.values()], problems };
}

/** The earlier citations whose command has since been run again and failed. */
export function lapsed(cited: readonly Citation[], record: Pick<AuditRecord, 'results' | 'root'>): Finding[] {
  return cited.flatMap(({ criterion, result }) => {
    const newest = newestCalled(tidy(result), record);
    return newest?.ok === false ? { criterion, verdict: 'not_met', summary: failureOf(newest) } : [];
  });
}

function failureOf({ subject }: ToolResult): string {
  return `\`${oneLine(subject, 200)}\` failed when it last ran`;
}

function tidy(text: string): string {
  return text
    .replace(/^\s*`(.*)`\s*$/s, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A finding, or why there is none. */
function weigh({ id, run }: Requirement, cited: string, record: AuditRecord): Finding | string {
  const { results, root, lastEdit, weaknessOf } = record;
  if (cited === '') return 'the evidence is empty';
  if (results === null) {
    return {
      criterion: id,
      verdict: 'unverified',
      summary: `the agent cites ${oneLine(cited, 200)}; nothing recorded it`,
    };
  }
  const result = newestCalled(cited, record);
  if (!result)
    return `goalseal recorded no tool result for \`${oneLine(cited, 200)}\`. Run it, and cite it as you ran it`;

  const name = `\`${oneLine(result.subject, 200)}\``;
  if (run && (result.kind !== 'shell' || bare(result.subject, root) !== bare(run, root)))
    return `it is shown by \`${oneLine(run, 200)}\`, run just so, and not by ${name}`;
  if (run && result.isOutside) return `${name} ran outside the project`;
  if (result.ok === false) return failureOf(result);
  // A list of tasks or a subagent's report succeeds on the agent's word. An MCP server's tool looks at something.
  if (result.kind === 'other' && result.subject === result.tool && !/^mcp/i.test(result.tool))
    return `${name} checks nothing. Cite a command that you ran or a file that you read`;
  if (result.kind === 'edit' || result.edits)
    return `${name} changed files. Cite something that checks them afterwards`;
  const weakness = result.kind === 'shell' && !run ? weaknessOf(result.subject) : null;
  if (weakness) return `${name} shows nothing: ${weakness}`;
  if (result.at < lastEdit.at) return `${name} ran before the last edit (${oneLine(lastEdit.path, 120)}). Run it again`;
  if (result.ok === null)
    return { criterion: id, verdict: 'unverified', summary: `${name} ran; its outcome is hidden` };
  return { criterion: id, verdict: 'met', summary: `${result.tool} ${name} succeeded after the last edit` };
}

/** The newest run decides, so an old pass cannot stand in for a later failure. */
function newestCalled(cited: string, { results, root }: Pick<AuditRecord, 'results' | 'root'>): ToolResult | undefined {
  const command = bare(cited, root);
  return results?.findLast(({ kind, subject }) =>
    kind === 'shell' ? bare(subject, root) === command : slashed(`/${tidy(subject)}`).endsWith(slashed(`/${cited}`)),
  );
}

/** Models often put a `cd` before a command, or merge its streams. In another folder it is another check. */
function bare(command: string, root: string): string {
  return tidy(command)
    .replace(/ 2>&1$/, '')
    .replace(/^cd ("[^"]*"|'[^']*'|\S+) && /, (_, word: string) => {
      const path = `${slashed(word.replace(/^(["'])(.*)\1$/, '$2')).replace(/\/$/, '')}/`;
      const top = `${slashed(root)}/`;
      const folder = path.startsWith(top) ? path.slice(top.length) : path.replace(/^\.\//, '');
      return folder && `cd ${folder} && `;
    });
}

/** On Windows a host and its model may write one path as C:\a, C:/a or /c/a. */
function slashed(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\/?([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}
