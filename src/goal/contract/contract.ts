import * as z from 'zod';
import { flawsOfHorizon, horizonKeys } from '../horizon/keys.ts';
import { parseDuration, parseTime } from '../units.ts';
import { accessKeys, variableName } from './access.ts';
import { actionsSchema } from './actions.ts';
import { criteriaSchema } from './criteria.ts';
import { command, duration, id, projectGlob, text, webAddress, whole } from './fields.ts';
import { flawsBetween } from './rules.ts';
import { isTimeZone, nextDue } from './schedule.ts';
import { sourcesSchema } from './sources.ts';

export type { Criterion } from './criteria.ts';

const USD_FIX = 'must be a number of dollars above 0, without a currency sign, such as 5 or 0.50';
const usd = z.number(USD_FIX).min(0.000001, USD_FIX).max(1e9, USD_FIX);

const globs = z.array(projectGlob).max(200);

const limits = z.strictObject({
  iterations: whole.optional().describe('Agent turns and actions. Default: 10, and one more for each action.'),
  time: duration.optional().describe('Time spent working, without waits. Default: 2h.'),
  tokens: whole.optional().describe('Input and output tokens, cached ones included.'),
  usd: usd.optional().describe('US dollars, as the agent reports them.'),
});

const COUNT_FIX = 'must be a whole number of 0 or more, in plain digits';
const actionCount = z.int(COUNT_FIX).min(0, COUNT_FIX).optional();

const provider = z
  .strictObject({
    agent: text(100).optional().describe('The name of an agent, as for --agent.'),
    command: command.optional().describe('Any program, as for --agent-cmd.'),
    model: text(200).optional(),
  })
  .refine(({ agent, command, model }) => !command || !(agent || model), 'has `command`, so it takes no agent or model');

const EVERY_FIX = 'must be a length of time such as 1 day, or a cron line such as "0 7 * * 1-5"';
const EXPIRES_FIX = 'must be a date such as 2030-06-30, or a length of time such as 30 days';

/** The goal file. Defaults are not filled in here, so that a signed digest never depends on a release's defaults. */
export const contractSchema = z
  .strictObject({
    $schema: z.string().optional().describe('For editors; goalseal ignores it.'),
    objective: text(1_000_000).describe('What should be true when the work is done.'),
    constraints: z.array(text(4000)).max(100).optional().describe('Rules for the agent. They are told, not checked.'),
    criteria: criteriaSchema.describe('The conditions that together mean done.'),
    protect: globs.optional().describe('Files that count only as signed, besides those that are found.'),
    editable: globs.optional().describe('Files that the agent may change although the checks rest on them.'),
    flaky: z.array(text(1000)).max(200).optional().describe('Names or files of tests that decide nothing.'),
    sandbox: z.boolean().optional().describe('False runs the checks without an OS sandbox. Default: true.'),
    writable: z.array(text(1000)).max(200).optional().describe('More folders that sandboxed checks may write to.'),
    'model-keys': z
      .array(variableName)
      .max(50)
      .optional()
      .describe('Variables with the key to a model that checks and local commands may see. Default: none.'),
    ...accessKeys,
    scope: globs.min(1).optional().describe('Where the agent may write. Default: the project.'),
    after: z.array(id).max(100).optional().describe('Goals that must be done before this one runs.'),
    budget: limits
      .extend({
        actions: actionCount.describe('Declared actions.'),
        outward: actionCount.describe('Outward actions.'),
      })
      .optional(),
    'max-regressions': whole.optional().describe('Halt when a fixed criterion has broken this often. Default: 2.'),
    'stall-after': whole.optional().describe('Halt after this many iterations without progress. Default: 3.'),
    sources: sourcesSchema.optional(),
    actions: actionsSchema.optional(),
    gate: z.enum(['outward', 'always']).optional().describe('Which steps wait for approval. Default: outward.'),
    phases: z
      .strictObject({
        observe: provider,
        orient: provider,
        decide: provider,
        risk: provider,
        act: provider,
        review: provider,
      })
      .partial()
      .optional()
      .describe("Gives a phase to an agent. {} is the run's own agent."),
    spec: z.boolean().optional().describe('Begin with a strategy and a specification, for a person to approve.'),
    critic: z.boolean().optional().describe('Before done, a model reviews the whole diff and may push back.'),
    notify: z
      .strictObject({ run: command.optional(), url: webAddress.optional() })
      .refine(({ run, url }) => !run !== !url, 'needs either `run: COMMAND` or `url: ADDRESS`')
      .optional()
      .describe('Told, in JSON, when the goal needs a person, ends or has a brief.'),
    every: text(200)
      .refine((value) => nextDue(value, undefined, 0) !== null, EVERY_FIX)
      .optional()
      .describe('Makes the goal a series: a length of time, or a cron line.'),
    timezone: text(100).refine(isTimeZone, 'must be a time zone such as Europe/Paris or UTC').optional(),
    expires: z
      .string(EXPIRES_FIX)
      .refine((value) => (parseDuration(value) ?? parseTime(value)) !== null, EXPIRES_FIX)
      .optional()
      .describe('When the series ends: a date, or a length of time after it was first signed.'),
    each: limits.optional().describe('The budget of one occurrence. Default: 3 iterations and 30 minutes.'),
    ...horizonKeys,
  })
  .superRefine((contract, context) => {
    for (const flaw of [...flawsBetween(contract), ...flawsOfHorizon(contract)])
      context.addIssue({ code: 'custom', ...flaw });
  })
  .meta({ title: 'goalseal goal' });

export type Contract = z.output<typeof contractSchema>;
export type BudgetLimits = z.output<typeof limits>;
