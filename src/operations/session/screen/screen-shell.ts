import { resolve } from 'node:path';
import { HOOK_CONFIG } from '../../../agents/host-files.ts';
import { ROOT, UNKNOWN } from '../../../checks/protection/shell/call.ts';
import { withSlashes } from '../../../checks/protection/shell/calls.ts';
import { hasEffectiveFlag, type Program } from '../../../checks/shell-screen/program.ts';
import { reachOf } from '../../../checks/shell-screen/reach.ts';
import { readScript } from '../../../checks/shell-screen/script.ts';
import { mayWrite, writtenBy } from '../../../checks/shell-screen/writes.ts';
import type { Binding } from '../../../goal/session/binding.ts';
import { typedCommand } from '../../../goal/session/control.ts';
import { patchedIn } from '../../../goal/session/patch.ts';
import type { Seat, ToolCall } from '../visit.ts';
import { type Bounds, isWithin } from './bounds.ts';
import { OFF_LIMITS, type Screening } from './screening.ts';

// The hook bundles this file whole, so this spares it a second copy of the shell parser.
export { getCommandEffect } from '../../../loop/attribution/command-effect.ts';

/** `hook`, `mcp` and `ui` are ways to speak in a person's name. */
const FOR_A_PERSON = new Set(
  'sign start approve reject grant settle resume skip cancel close rewind set-goal setup hook mcp ui'.split(' '),
);
const FOR_A_PERSON_IN: Record<string, string[]> = {
  fleet: ['submit', 'worker', 'approve', 'reject', 'settle', 'resume', 'cancel'],
  research: ['allow', 'accept', 'decline'],
};
const GLOBAL_FLAGS = ['--json', '--yes', '-y'];
const HOSTS = new Set(['claude', 'codex', 'gemini', 'copilot', 'pi', 'cursor-agent', 'opencode']);
const INTERPRETERS = /^(?:node|deno|bun|python[\d.]*|perl|ruby|php)$/;
const MAX_FOLDERS = 20;
const MAX_PATH_LENGTH = 1000;
/** Of all that are looked up on disk. A hook that timed out would let the command through. */
const MAX_PATHS_LENGTH = 500_000;

export function screenShell(
  { visit, env, home }: Seat,
  { root, outward }: Binding,
  bounds: Bounds,
  call: ToolCall,
): Screening {
  const { command = '', folder = '.' } = call;
  const cwd = resolve(visit.cwd, folder);
  const isPowerShell = /powershell/i.test(call.tool);
  // On Windows, some hosts run PowerShell under any tool's name.
  const portable = (text: string): string => (isPowerShell || process.platform === 'win32' ? withSlashes(text) : text);
  const script = readScript(portable(command), {
    HOME: bounds.userHome,
    GOALSEAL_HOME: home,
    TMPDIR: env.TMPDIR || '/tmp',
  });
  const { programs, outputs } = script;
  const forbidden = programs.map(personsCommand).find(Boolean);
  if (forbidden) return { refusal: `Only a person can ${forbidden}. Ask the user to do it.` };

  let room = MAX_PATHS_LENGTH;
  const pathsOf = (word: string, from: readonly string[]): string[] => {
    const path = word.replace(/^-[\w-]*=|^of=/, '').replace(ROOT, () => cwd);
    if (path.length > MAX_PATH_LENGTH || path.includes(UNKNOWN)) return [];
    for (const one of from) room -= one.length + path.length;
    return room < 0 ? [] : from.flatMap((one) => bounds.pathsOf(path, one));
  };
  // Which `cd` is in force where is not followed: a path counts as lying in every folder that the script visits.
  const visited = [cwd, ...script.folders.slice(0, MAX_FOLDERS).flatMap((word) => pathsOf(word, [cwd]))];
  const folders = [...new Set(visited)];
  const paths = (words: readonly string[]): string[] => [...new Set(words)].flatMap((word) => pathsOf(word, folders));

  const inline = programs.some(
    ({ name, args }) => INTERPRETERS.test(name) && (args.length === 0 || /^-[cepr]?$|^--eval$/.test(args[0] ?? '')),
  );
  const removed = programs.flatMap((program) =>
    program.name === 'rm' || program.name === 'mv'
      ? writtenBy(program).slice(0, program.name === 'mv' ? -1 : undefined)
      : [],
  );
  const isOffLimits =
    paths([...script.folders, ...programs.flatMap(({ args }) => args.filter((arg) => /[/\\]/.test(arg)))]).some(
      (path) => bounds.isState(path),
    ) ||
    paths([...outputs, ...patchedIn(command), ...programs.flatMap(mayWrite)]).some((path) => bounds.isGuarded(path)) ||
    paths(removed).some((path) => bounds.isGuarded(path, true)) ||
    (inline && [home, 'GOALSEAL_HOME', 'disableAllHooks', ...HOOK_CONFIG].some((name) => command.includes(name)));
  if (isOffLimits) return OFF_LIMITS;

  const isOwn = (word: string): boolean => {
    const real = pathsOf(word, visited.slice(-1)).at(-1);
    return real !== undefined && word !== '*' && word !== './*' && bounds.isDisposable(real);
  };
  const declared = outward.flatMap((run) => readScript(portable(run), {}).programs.slice(-1));
  const kindOf = (program: Program): string | null =>
    declared.some((action) => isSameProgram(action, program)) ? 'action' : reachOf(program, isOwn);
  const held = new Set(programs.flatMap((program) => kindOf(program) ?? []));
  const changesFiles =
    inline || paths([...outputs, ...programs.flatMap(writtenBy)]).some((path) => isWithin(root, path));
  // PowerShell is not Bash, so that it does not parse says nothing.
  if (room < 0 || (script.isOpaque && !isPowerShell)) held.add('unparsed');
  return { ...(held.size > 0 && { held: [...held] }), changesFiles };
}

function isSameProgram(declared: Program, { name, args }: Program): boolean {
  return name === declared.name && declared.args.every((arg, at) => arg === args[at]);
}

function personsCommand({ name, args }: Program): string | undefined {
  if (HOSTS.has(name)) return args.some((arg) => typedCommand(arg, false)) ? "type goalseal's commands" : undefined;
  if (name !== 'goalseal' || asksForHelp(args)) return undefined;
  const [verb = '', ...operands] = args.filter((arg) => !arg.startsWith('-'));
  if (FOR_A_PERSON.has(verb)) return `run \`goalseal ${verb}\``;
  // The value of an option may stand before the subcommand.
  const subcommands = Object.hasOwn(FOR_A_PERSON_IN, verb) ? FOR_A_PERSON_IN[verb] : undefined;
  const inner = operands.find((operand) => subcommands?.includes(operand));
  return inner && `run \`goalseal ${verb} ${inner}\``;
}

/** Any option but the global flags may take `--help` as its value, and a word known only at run time may be one. */
function asksForHelp(args: readonly string[]): boolean {
  const takesValue = (arg: string): boolean => /^-[^=]+$/.test(arg) && !GLOBAL_FLAGS.includes(arg);
  return !args.some((arg) => arg.includes(UNKNOWN)) && hasEffectiveFlag(args, ['--help', '-h'], takesValue);
}
