import { patchedIn } from './patch.ts';

const SHELLS = /^(?:bash|shell|powershell|monitor|run_shell_command|exec_command)$/i;
const EDITORS =
  /^(?:write|edit|multiedit|notebookedit|write_file|replace|create|delete|strreplace|str_replace|str_replace_editor)$/i;

/** What the input of a host's tool call says. */
export interface ToolInput {
  command?: string;
  /** Where the command runs, if the call says. */
  folder?: string;
  /** The files that it writes. */
  writes?: string[];
  /** The file or address that it reads. */
  target?: string;
}

/** Hosts differ in what they call a tool and its arguments, but no name means two things. `text` is unparsed input. */
export function parseToolInput(tool: string, input: Record<string, unknown>, text = ''): ToolInput {
  const findString = (...keys: string[]): string | undefined =>
    keys.map((key) => input[key]).find((value): value is string => typeof value === 'string' && value !== '');
  if (SHELLS.test(tool)) {
    const folder = findString('workdir', 'dir_path', 'working_directory', 'cwd');
    return { command: findString('command', 'cmd') ?? '', folder };
  }
  if (tool === 'apply_patch')
    return { writes: patchedIn(findString('command', 'input', 'patch', 'patchText') ?? text) };
  const path = findString('file_path', 'filePath', 'notebook_path', 'path');
  return EDITORS.test(tool) && input.command !== 'view'
    ? { writes: path ? [path] : [] }
    : { target: path ?? findString('url') };
}
