import * as z from 'zod';
import {
  type Conflict,
  command,
  conflictOfKinds,
  duration,
  entries,
  id,
  projectGlob,
  text,
  webAddress,
} from './fields.ts';

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const criterionShape = z.strictObject({
  id,
  run: command.optional().describe('A shell command, run in the project root. Met on exit 0.'),
  ask: text(2000).optional().describe('A question that a person confirms once every command passes.'),
  file: projectGlob.optional().describe('A file in the project. Met when it exists and is not empty.'),
  url: webAddress.optional().describe('An address. Met when it answers with success.'),
  rubric: text(8000).optional().describe('A standard that a model judges the work by: attested, never proved.'),
  action: id.optional().describe('The id of an action. Met once it has succeeded.'),
  contains: z
    .union([text(2000), z.array(text(2000)).max(100)])
    .optional()
    .describe('Text that the file or answer must hold, or a list of such texts.'),
  fresh: z.boolean().optional().describe('The file must differ from when the goal, or this occurrence, began.'),
  'at-most': z.number().optional().describe('Met when the number that the command prints is no larger.'),
  'at-least': z.number().optional().describe('Met when the number that the command prints is no smaller.'),
  match: text(1000)
    .refine(isRegExp, 'must be a valid regular expression')
    .optional()
    .describe('A regular expression that picks the number: its first group, in its last match.'),
  'new-tests': z.boolean().optional().describe("Met only if the agent's tests fail on the signed code and then pass."),
  holdout: text(1000).optional().describe('A folder outside the project. It appears as holdout/ for this check only.'),
  replaces: command.optional().describe('The old test command. Its passing tests must pass under the new one.'),
  junit: projectGlob.optional().describe('The JUnit XML files that the command writes, for a runner not known here.'),
  timeout: duration.optional().describe('How long it may take. Default: 10 minutes for a command, 30s for an address.'),
});

export type Criterion = z.output<typeof criterionShape>;

const COMMAND_KEYS = ['at-most', 'at-least', 'match', 'new-tests', 'holdout', 'replaces', 'junit'];

function conflictIn(criterion: Criterion): Conflict | null {
  const misfit = conflictOfKinds(criterion, {
    noun: 'a criterion',
    kinds: ['run', 'ask', 'file', 'url', 'rubric', 'action'],
    lacking: 'needs a way to be checked: add `run: COMMAND` or `ask: QUESTION`, or one of file, url, rubric, action',
    onlyWith: {
      ...Object.fromEntries(COMMAND_KEYS.map((key) => [key, ['run']])),
      timeout: ['run', 'url'],
      contains: ['file', 'url'],
      fresh: ['file'],
    },
  });
  if (misfit) return misfit;
  const { match, 'at-most': most, 'at-least': least } = criterion;
  const [first, second] = (['new-tests', 'holdout', 'replaces'] as const).filter((key) => criterion[key]);
  if (second) return [second, `cannot stand beside \`${first}\`: make it a criterion of its own`];
  if (match !== undefined && most === undefined && least === undefined) {
    return ['match', 'picks a number, so it needs `at-most` or `at-least`'];
  }
  if (most !== undefined && least !== undefined && least > most) {
    return ['at-least', 'is above `at-most`, so nothing could meet it'];
  }
  return null;
}

export const criteriaSchema = entries(criterionShape, { noun: 'criterion', most: 100 }, conflictIn).min(
  1,
  'needs at least one entry, such as `- { id: tests, run: npm test }`',
);
