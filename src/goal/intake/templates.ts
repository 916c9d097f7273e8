import type { Contract } from '../contract/contract.ts';
import { type Answers, dailyAt, listIn, type Question, sourcesIn } from './answers.ts';

export interface Template {
  about: string;
  questions: Question[];
  draft(intent: string, answers: Answers): Contract;
}

const optional = (key: string, text: string): Question => ({ key, text, suggestion: '' });
const FEEDS = optional('feeds', 'Which news feeds should it read? Give their addresses, with commas between.');
const UNTIL = { key: 'until', text: 'For how long should it go on?', suggestion: '30 days' };
const AVOID = optional('avoid', 'Is there anything that must not be done or changed?');
const rules = ({ avoid }: Answers): string[] | undefined => (avoid ? [`Avoid this: ${avoid}`] : undefined);
const file = (suggestion: string): Question => ({ key: 'file', text: 'Which file should it write?', suggestion });

export const TEMPLATES: Record<string, Template> = {
  general: {
    about: 'anything else',
    questions: [
      optional('check', 'Is there a command that succeeds only once this is done?'),
      optional('file', 'Is there a file that must exist at the end?'),
      optional('confirm', 'What would you check yourself before you call it done?'),
      AVOID,
    ],
    draft: (objective, answers) => ({
      objective,
      constraints: rules(answers),
      criteria: [
        answers.check && { id: 'check', run: answers.check },
        answers.file && { id: 'written', file: answers.file },
        answers.confirm && { id: 'confirm', ask: answers.confirm },
      ].filter((criterion) => typeof criterion === 'object'),
    }),
  },
  'issue-resolution': {
    about: 'fix a fault, with a test that proves it',
    questions: [
      { key: 'happens', text: 'What happens now?' },
      { key: 'expected', text: 'What should happen?' },
      { key: 'check', text: "Which command runs the project's tests?" },
      AVOID,
    ],
    draft: (intent, answers) => ({
      objective: `${intent}\nNow: ${answers.happens}\nExpected: ${answers.expected}`,
      constraints: rules(answers),
      criteria: [{ id: 'tests', run: answers.check, 'new-tests': true }],
    }),
  },
  'daily-brief': {
    about: 'a summary of feeds and mail, each day',
    questions: [
      FEEDS,
      optional('mailbox', 'Is there a mailbox to read too? Give its folder or file.'),
      { key: 'time', text: 'At what time of day?', suggestion: '07:00' },
      { key: 'timezone', text: 'In which time zone?' },
      file('brief.md'),
      UNTIL,
    ],
    draft: (objective, answers) => ({
      objective,
      every: dailyAt(answers.time),
      timezone: answers.timezone,
      expires: answers.until,
      sources: sourcesIn(answers),
      criteria: [{ id: 'brief', file: answers.file, fresh: true, contains: ['## What is new', '## What needs you'] }],
      scope: listIn(answers.file),
    }),
  },
  'incident-triage': {
    about: 'find the cause of an outage, and mend it once you approve',
    questions: [
      { key: 'health', text: 'Which address answers when all is well?' },
      optional('files', 'Where are the logs? Give files, folders or addresses.'),
      optional('remedy', 'Is there a command that would mend it, once you approve?'),
      optional('rollback', 'If that command went wrong, what would you do?'),
      file('triage.md'),
    ],
    draft: (objective, answers) => ({
      objective,
      sources: sourcesIn({ files: [answers.files, answers.health].join('\n') }),
      criteria: [
        { id: 'triaged', file: answers.file, contains: ['## Impact', '## Cause', '## Next steps'] },
        answers.remedy
          ? { id: 'healthy', url: answers.health }
          : { id: 'accepted', ask: 'Does the triage tell you what to do?' },
      ],
      actions: answers.remedy
        ? [
            {
              id: 'remedy',
              run: answers.remedy,
              needs: ['triaged'],
              gives: ['healthy'],
              outward: true,
              rollback: answers.rollback || undefined,
            },
          ]
        : undefined,
      scope: listIn(answers.file),
    }),
  },
  'release-readiness': {
    about: 'tests, notes and a build for a version',
    questions: [
      { key: 'version', text: 'Which version is it?' },
      { key: 'check', text: "Which command runs the project's tests?" },
      optional('build', 'Which command builds it?'),
      { key: 'file', text: 'Which file holds the release notes?', suggestion: 'CHANGELOG.md' },
    ],
    draft: (objective, { version, check, build, file: notes }) => ({
      objective,
      criteria: [
        { id: 'tests', run: check },
        { id: 'notes', file: notes, contains: version },
        ...(build ? [{ id: 'built', action: 'build' }] : []),
        { id: 'go', ask: `Is ${version} ready to go out?` },
      ],
      actions: build ? [{ id: 'build', run: build, needs: ['tests', 'notes'] }] : undefined,
    }),
  },
  'continuous-awareness': {
    about: 'watch pages and feeds, and note what matters',
    questions: [
      optional('pages', 'Which pages should it watch? Give their addresses, with commas between.'),
      FEEDS,
      { key: 'matters', text: 'What kind of change matters to you?' },
      { key: 'every', text: 'How long between looks?', suggestion: '1 hour' },
      file('watch.md'),
      UNTIL,
    ],
    draft: (intent, answers) => ({
      objective: `${intent}\nAdd an entry for each batch of news, under a ## heading with the date. What matters: ${answers.matters}`,
      every: answers.every,
      expires: answers.until,
      sources: sourcesIn(answers),
      criteria: [{ id: 'noted', file: answers.file, fresh: true, contains: '## ' }],
      scope: listIn(answers.file),
    }),
  },
  document: {
    about: 'a report or other text, with its review fixed up front',
    questions: [
      { key: 'audience', text: 'Who will read it?' },
      { key: 'format', text: 'What form should it take, and how long should it be?' },
      optional('sections', 'Which headings must it have?'),
      { key: 'files', text: 'What may it draw on? Give files, folders or addresses.' },
      { key: 'review', text: 'Who reviews it: you, a model, or both?', suggestion: 'both' },
      file('report.md'),
    ],
    draft: (intent, answers) => {
      const { audience, format, sections, review = '' } = answers;
      const rubric = `It suits its readers (${audience}), has the agreed form (${format}), and each claim comes from a source.`;
      return {
        objective: `${intent}\nReaders: ${audience}\nForm: ${format}`,
        constraints: ['Draw only on the declared sources, and name the source of each claim.'],
        sources: sourcesIn(answers),
        criteria: [
          { id: 'written', file: answers.file, contains: sections ? listIn(sections) : undefined },
          ...(/model|both/i.test(review) ? [{ id: 'sound', rubric }] : []),
          ...(/^(a |the )?model$/i.test(review)
            ? []
            : [{ id: 'accepted', ask: 'Would you hand this to its readers?' }]),
        ],
        scope: listIn(answers.file),
      };
    },
  },
};
