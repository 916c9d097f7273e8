import { type Command, forEachChild, type Pipeline, parse, type Statement, type SyntaxNode } from 'unbash';

/** These fail when there is nothing to clean up. */
const CLEANUP_PROGRAMS = new Set('rm rmdir mkdir kill pkill killall'.split(' '));
/** At the end of `A && B`, these make A a condition and not an assertion. */
const CONTROL_PROGRAMS = new Set('exit return break continue false'.split(' '));
/** So do these, if A is a test or a search. '' is a variable assignment. */
const SETUP_PROGRAMS = new Set(['', ...'. source export unset cd cp mv ln touch'.split(' '), ...CLEANUP_PROGRAMS]);
const TEST_PROGRAMS = new Set(['[', 'test', 'command', 'which', 'grep']);
const OUTPUT_FILTERS = new Set(['tee', 'tail', 'head', 'cat']);
/** The status of a producer that `head` cut off. */
const SIGPIPE_STATUS = 141;
/** A command that ends in a search, which exits with 1 if it finds nothing. `-q` makes the status its only result. */
const SEARCH =
  /(?:^|\||\$\(|`)\s*(?:git +)?(?:[efp]?grep|rg)(?!.* -(?:[a-zA-Z]*q|-quiet)) (?:'[^']*'|"[^"]*"|\\.|[^|;'"\\])*"?$/;
const COMPOUND_TYPES = new Set([
  'If',
  'Elif',
  'For',
  'While',
  'Case',
  'CaseItem',
  'BraceGroup',
  'Subshell',
  'Redirected',
]);

interface Insertion {
  offset: number;
  text: string;
}

export interface FailFastOptions {
  /** The command is run for its output, so `A; B` on one line and `A | tail` keep the shell's exit status. */
  isOutputUsed: boolean;
  platform?: NodeJS.Platform;
}

/**
 * Rewrites `command` to exit at its first failing step, where a shell would report only the last step's status.
 * `set -e` is not enough: it ignores a failing `A && B` and `! A`.
 */
export function toFailFastScript(command: string, options: FailFastOptions): string {
  const { isOutputUsed, platform = process.platform } = options;
  // cmd.exe runs only the first line of its argument.
  if (platform === 'win32') return (command.match(/\S.*/g) ?? []).join(' && ');
  if (!/[\n;|]/.test(command.trim()) || /(?:^|[\n;])\s*set \+(?:\w*e|o errexit)/.test(command)) return command;
  const script = parse(command);
  if (script.errors?.length) return `set -e; ${command}`;
  const insertions: Insertion[] = [];

  function visitList(statements: readonly Statement[], isNested: boolean): void {
    for (const [index, { command: node, background }] of statements.entries()) {
      if (background) continue;
      const next = statements[index + 1];
      const isSameLine = next !== undefined && !command.slice(node.end, next.pos).includes('\n');
      const nextText = next ? command.slice(next.pos, next.end) : '';
      const isStatusRead = /^[^\n;]*\$\{?\?/.test(nextText) && !/^(?:echo|printf) [^>|]*$/.test(nextText);
      const isStatusHandled = isStatusRead || (isSameLine && /^(?:true|:|exit 0)\b/.test(nextText));
      if (isStatusHandled || (isSameLine && isOutputUsed && !isNested)) continue;
      visitCommand(node);
      const awaitsKilledJob = getProgram(node) === 'wait' && getProgram(statements[index - 1]?.command) === 'kill';
      if ((next || isNested) && isAssertion(node) && !awaitsKilledJob) {
        insertions.push({ offset: node.end, text: getExitOnFailure(node) });
      }
    }
  }

  function getExitOnFailure(node: SyntaxNode): string {
    const line = command.slice(0, node.pos).split('\n').length;
    const message = `The command stopped at a failed step on line ${line}. To let a step fail, append "|| true".`;
    // A number may be read from stderr.
    const notice = isOutputUsed ? '' : `echo '${message}' >&2; `;
    const comparison = isCapturedSearch(node, command) ? '-le 1' : '= 0';
    return `; goalseal_status=$?; [ "$goalseal_status" ${comparison} ] || { ${notice}exit "$goalseal_status"; }`;
  }

  function visitCommand(node: SyntaxNode): void {
    if (node.type === 'CompoundList') visitList(node.commands, true);
    else if (node.type === 'Pipeline' && !isOutputUsed) {
      insertions.push(...getPipeInsertions(node, command));
      const producer = findProducer(node);
      if (producer && node.prefixes.length === 0) visitCommand(producer);
    } else if (node.type === 'AndOr') {
      for (const [index, step] of node.commands.entries()) {
        const isRequired = isAssertion(node) && !node.operators.slice(index).includes('||');
        if (isRequired || (step.type === 'Pipeline' && !isCompound(findProducer(step)))) visitCommand(step);
      }
    } else if (isCompound(node)) {
      forEachChild(node, (child) => {
        if (!('clause' in node && child === node.clause)) visitCommand(child);
      });
    }
  }

  visitList(script.commands, false);
  const sorted = insertions.toSorted((a, b) => a.offset - b.offset);
  const parts = sorted.map(({ offset, text }, index) => command.slice(sorted[index - 1]?.offset ?? 0, offset) + text);
  return parts.join('') + command.slice(sorted.at(-1)?.offset ?? 0);
}

/** Whether a failure of `node` means that the whole command failed. Loops and branches are checked inside. */
function isAssertion(node: SyntaxNode): boolean {
  if (node.type === 'Redirected') return isAssertion(node.command);
  if (node.type !== 'AndOr') {
    return node.type === 'Subshell' || !(isCompound(node) || CLEANUP_PROGRAMS.has(getProgram(node)));
  }
  if (node.operators.at(-1) === '||') return true;
  const [first, last] = [getProgram(node.commands[0]), getProgram(node.commands.at(-1))];
  return !CONTROL_PROGRAMS.has(last) && !(TEST_PROGRAMS.has(first) && SETUP_PROGRAMS.has(last));
}

/** Whether `node` stores the matches of a search in a variable or a file, for a later step to judge. */
function isCapturedSearch(node: SyntaxNode, source: string): boolean {
  const last = node.type === 'Pipeline' ? node.commands.at(-1) : node;
  if (last?.type !== 'Command') return false;
  return (!last.name || writesToFile(last, source)) && SEARCH.test(source.slice(last.pos, last.end));
}

function writesToFile({ redirects }: Command, source: string): boolean {
  return redirects.some(({ pos, end }) => /^1?>>?\s*(?!\/dev\/)[^&>\s]/.test(source.slice(pos, end)));
}

function isCompound(node: SyntaxNode | undefined): boolean {
  return COMPOUND_TYPES.has(node?.type ?? '');
}

/** The stage that decides the status of a pipeline. */
function findProducer({ commands }: Pipeline): SyntaxNode | undefined {
  return commands.findLast((stage) => !OUTPUT_FILTERS.has(getProgram(stage)));
}

/** The program of a simple command, or of the last command in a group. */
function getProgram(node: SyntaxNode | undefined): string {
  if (node?.type === 'BraceGroup') return getProgram(node.body.commands.at(-1)?.command);
  return node?.type === 'Command' ? (node.name?.value ?? '') : '(compound)';
}

/** Gives `A | tee log` the status of A. POSIX sh before 2024 has no `pipefail`, so it is passed on a descriptor. */
function getPipeInsertions(pipeline: Pipeline, source: string): Insertion[] {
  const { commands, prefixes, pos, end } = pipeline;
  const producer = findProducer(pipeline);
  if (!producer || producer === commands.at(-1) || prefixes.length > 0 || source.slice(pos, end).includes('<<'))
    return [];
  return [
    { offset: pos, text: '( { goalseal_status=$( { { ( ' },
    { offset: producer.end, text: ' ) 8>&- 9>&-; echo $? >&8; }' },
    {
      offset: end,
      text: `; } 8>&1 >&9 ); } 9>&1; [ "$goalseal_status" = ${SIGPIPE_STATUS} ] || exit "$goalseal_status" )`,
    },
  ];
}
