import type { Command } from '@commander-js/extra-typings';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { program } from '../../src/cli/program.ts';
import { contractSchema } from '../../src/goal/contract/contract.ts';
import { parseGoalNote } from '../../src/goal/session/goal-note.ts';
import { TYPED_COMMANDS } from '../../src/hosts/hooks/events.ts';
import instructions from '../../src/hosts/setup/instructions.md';
import * as formats from '../../src/hosts/skills/formats.ts';
import { isCommand, readAgents, readSkills } from '../../src/hosts/skills/source.ts';
import { definitionOf, HOST_TOOLS } from '../../src/operations/tools/tools.ts';

const [skills, agents] = [readSkills(), readAgents()];
const all = [...skills, ...agents, { name: 'AGENTS.md', body: instructions, fields: {} }];
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, part]) => part as string);
const toolsIn = (body: string) => found(body, /`(\w+)`\s+tool/g);

/** The words of a command line that goalseal would not know. Capitals and quotes stand for the user's own. */
function unknownIn(line: string) {
  let command: Command = program;
  return line
    .replace(/"[^"]*"/g, '')
    .split(/\s+/)
    .filter((word) => {
      if (word.startsWith('--'))
        return word !== '--help' && ![...command.options, ...program.options].some(({ long }) => long === word);
      if (!/^[a-z]/.test(word)) return false;
      const inner = command.commands.find((other) => other.name() === word);
      const isChoice = [...command.registeredArguments, ...command.options].some(({ argChoices }) =>
        argChoices?.includes(word),
      );
      command = inner ?? command;
      return !inner && !isChoice;
    });
}

test('a command line is held against the real commands and flags', () => {
  expect(unknownIn('guard scan TEXT --json')).toEqual([]);
  expect(unknownIn('guard sweep --loudly')).toEqual(['sweep', '--loudly']);
});

test.each(all)('everything that $name names exists', ({ body, fields }) => {
  expect(found(body, /`goalseal ([^`]+)`/g).flatMap(unknownIn)).toEqual([]);

  const granted = found(String(fields.tools), /mcp__plugin_goalseal_goalseal__(\w+)/g);
  const tools = HOST_TOOLS.filter(({ name }) => [...toolsIn(body), ...granted].includes(name));
  expect(new Set(tools.map(({ name }) => name))).toEqual(new Set([...toolsIn(body), ...granted]));
  if (fields.tools)
    expect(granted, 'an agent has the tools that it is told to use').toEqual(expect.arrayContaining(toolsIn(body)));
  const schemas = JSON.stringify(tools.map(definitionOf));
  const values = found(body, /`(\w+: \w+)`/g).flatMap((pair) => pair.split(': '));
  expect(values.filter((word) => !schemas.includes(`"${word}"`))).toEqual([]);

  const namesOf = (some: { name: string }[]) => some.map(({ name }) => name);
  expect(namesOf(skills.filter(isCommand))).toEqual(expect.arrayContaining(found(body, /\/goalseal:([\w-]+)/g)));
  const callable = namesOf([...skills.filter((skill) => !isCommand(skill)), ...agents]);
  expect(callable).toEqual(expect.arrayContaining(found(body, /`goalseal:([\w-]+)/g)));

  const criteria = found(body, /`(\{ id: [^`]+)`/g).map((text) => parseYaml(text));
  if (criteria.length > 0) contractSchema.parse({ objective: 'Any.', criteria });
});

test('the form that create-goal teaches is one that set-goal reads', () => {
  const [form = ''] = found(skills.find(({ name }) => name === 'create-goal')?.body ?? '', /```markdown\n(.*?)```/gs);
  expect(parseGoalNote(form)).toEqual({
    objective: 'What should be true.',
    criteria: [{ text: 'Something that must hold' }, { text: 'Something that a command shows', run: 'npm test' }],
    constraints: ['A rule'],
    tokens: 50_000,
  });
});

test('what a hook answers is a command that no model can call', () => {
  expect(skills.filter(isCommand).map(({ name }) => name)).toEqual(expect.arrayContaining([...TYPED_COMMANDS]));
});

test.each([
  [formats.geminiFiles, skills.length + agents.length],
  [formats.copilotFiles, skills.length + agents.length],
  [formats.cursorFiles, skills.length + agents.length],
  [formats.openCodeFiles, skills.length + agents.length - TYPED_COMMANDS.length],
  [formats.piFiles, skills.length - TYPED_COMMANDS.length],
  [formats.codexAgents, agents.length],
] as const)("format %# has every definition in its host's words", (format, count) => {
  const files = Object.entries(format());
  expect(files).toHaveLength(count);
  for (const [path, text] of files) {
    const head = path.endsWith('.toml') ? parseToml(text) : parseYaml(text.split('---\n')[1] as string);
    expect(head.description, path).toMatch(/\w/);
    expect(text, path).not.toMatch(/mcp__plugin|`goalseal:/);
    if (!/^(commands|prompts)\/.*\.md$/.test(path)) expect(text, path).not.toContain('$ARGUMENTS');
  }
});
