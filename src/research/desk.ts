import type { ToolContext } from '../tools/tool.ts';
import { Library } from './reading/library.ts';
import { Web, type WebAccess } from './reading/web.ts';
import { Run, type RunSetting } from './run.ts';

/** What a run of any kind works with. */
export interface Desk {
  context: ToolContext;
  run: Run;
  library: Library;
  /** Null without the person's consent. */
  web: Web | null;
}

export interface DeskSetting extends Omit<RunSetting, 'root'> {
  web: WebAccess | null;
  trusted?: readonly string[];
  screens?: boolean;
}

/** The run shows as active for as long as `work` takes. */
export async function atDesk<Result>(
  context: ToolContext,
  { web, trusted = [], screens = true, ...setting }: DeskSetting,
  work: (desk: Desk) => Promise<Result>,
): Promise<Result> {
  const run = new Run({ ...setting, root: context.root });
  const library = new Library({ database: setting.database, env: context.env, trusted, screens });
  try {
    return await work({ context, run, library, web: web && new Web(web, library, run) });
  } finally {
    run.end();
  }
}

/** Why the run was cut short, if it was, and what it could not read. */
export function limitsOf({ run, library }: Desk): string[] {
  const cause = run.cutBy && run.skipped.length > 0 ? [library.clean(run.cutBy, 'the agent')] : [];
  return [...cause, ...library.limits];
}
