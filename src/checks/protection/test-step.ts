import { parse, type SyntaxNode } from 'unbash';
import { follow } from './follow.ts';
import type { ProjectFiles } from './model.ts';
import { Project } from './project.ts';
import { Search } from './search.ts';
import type { Call, Place } from './shell/call.ts';

const MAX_STEP_COUNT = 50;
const INERT_PROGRAMS = new Set(': true echo printf export set unset exit rm mkdir'.split(' '));
/** These run commands at the same time or in a loop, or have a threshold of their own. */
const AGGREGATING_PROGRAMS = /(?:^|\/)(?:concurrently|run-p|npm-run-all|turbo|lerna|nx|xargs|c8|nyc)$/;
/** With these, a runner stops at the first failure, or can also fail on coverage. */
const PARTIAL_RUN_FLAG = /^(?:-x|-b|-f|--?(?:bail|maxfail|exitfirst|fail-?fast|[\w-]*cov)\b.*|--coverage.*)$/;

/** A program that a command runs. `unknown` may be a test harness that was written by hand; `tap` prints a failure. */
type ProgramKind = 'runner' | 'unknown' | 'tap' | 'other';

class CountingSearch extends Search {
  unknownCount = 0;

  override opaque(place: Place): void {
    this.unknownCount++;
    super.opaque(place);
  }
}

/**
 * The command that runs what a failing test keeps `command` from running: `true && npm run lint` for
 * `npm test && npm run lint`. Empty if the tests come last, and null if the tests can't be separated from the rest.
 */
export async function getCommandAfterTests(command: string, files: ProjectFiles): Promise<string | null> {
  const project = new Project(files);
  const programs = await listPrograms(command, project);
  const kind = programs.includes('runner') ? 'runner' : 'unknown';
  const testIndex = programs.indexOf(kind);
  if (testIndex === -1 || testIndex !== programs.lastIndexOf(kind)) return null;
  if (testIndex === programs.length - 1) return '';

  for (const { pos, end } of parse(command).commands.flatMap(listSteps).slice(0, MAX_STEP_COUNT)) {
    const { length: programCount } = await listPrograms(command.slice(0, end), project);
    if (programCount > testIndex + 1) return null;
    if (programCount === testIndex + 1) return `${command.slice(0, pos)}true${command.slice(end)}`;
  }
  return null;
}

function listSteps(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.type === 'Statement') return listSteps(node.command);
  return node.type === 'AndOr' && !node.operators.includes('||') ? node.commands : [node];
}

/** The programs that `command` reaches through its scripts, in the order in which they run. */
async function listPrograms(command: string, project: Project): Promise<ProgramKind[]> {
  const programs: ProgramKind[] = [];
  const search: CountingSearch = new CountingSearch(project, async (_, call: Call): Promise<void> => {
    const [start, { runners, linters }] = [programs.length, search.reached];
    const { unknownCount } = search;
    await follow(search, call);
    const hasRunner = search.reached.runners > runners;
    // A shell script that prints TAP is one harness, whatever it calls.
    const isHarness = programs.includes('tap', start) && !hasRunner && search.reached.linters === linters;
    if (isHarness) programs.splice(start, Infinity, 'unknown');
    else if (/^(?:echo|printf)$/.test(call.program) && call.args.join(' ').includes('not ok')) programs.push('tap');
    else if (programs.length === start && !INERT_PROGRAMS.has(call.program)) {
      programs.push(hasRunner ? 'runner' : search.unknownCount > unknownCount ? 'unknown' : 'other');
    }
    if (hasRunner && mayStopEarly(call, programs.length === start + 1)) programs.push('other');
  });
  await search.shell(command, { folder: '.', judges: true });
  return programs;
}

function mayStopEarly({ program, args }: Call, isRunner: boolean): boolean {
  if (AGGREGATING_PROGRAMS.test(program)) return true;
  if (program === 'cargo') return !args.includes('--no-fail-fast');
  return isRunner && !/^(?:g?make|(?:ba)?sh)$/.test(program) && args.some((word) => PARTIAL_RUN_FLAG.test(word));
}
