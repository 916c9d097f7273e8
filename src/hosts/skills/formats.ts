import { stringify as toml } from 'smol-toml';
import { TYPED_COMMANDS } from '../hooks/events.ts';
import { isReadOnly, toolsOf } from './agent-tools.ts';
import { type Definition, isCommand, markdown, readAgents, readSkills } from './source.ts';

/** Texts by their path in a host's folder. */
export type Files = Record<string, string>;

type Entry = [path: string, text: string];

function filesOf(skill: (one: Definition) => Entry[], agent: (one: Definition) => Entry[]): Files {
  return Object.fromEntries([...readSkills().flatMap(skill), ...readAgents().flatMap(agent)]);
}

/** Only a plugin gets a prefix from its host. Elsewhere the prefix is part of each name. */
function prefixed({ name }: Definition): string {
  return `goalseal-${name}`;
}

/** The source says `/goalseal:NAME` for a command, and `goalseal:NAME` for a skill or an agent. */
function bodyOf({ body }: Definition, commandPrefix = '/goalseal-'): string {
  return body.replace(/\/?goalseal:(?=[a-z])/g, (found) => (found.startsWith('/') ? commandPrefix : 'goalseal-'));
}

/** For hosts that put nothing in place of $ARGUMENTS. */
function withoutArguments(body: string): string {
  return body.replaceAll('$ARGUMENTS', "(see the user's message)");
}

function isTyped({ name }: Definition): boolean {
  return TYPED_COMMANDS.some((typed) => typed === name);
}

function skillEntry(skill: Definition, commandPrefix?: string): Entry {
  const fields = { ...skill.fields, name: prefixed(skill) };
  return [`skills/${fields.name}/SKILL.md`, markdown(fields, withoutArguments(bodyOf(skill, commandPrefix)))];
}

function agentEntry(agent: Definition, fields: object, { ending = '.md', commandPrefix = '/goalseal-' } = {}): Entry {
  const name = prefixed(agent);
  const { description } = agent;
  return [`agents/${name}${ending}`, markdown({ name, description, ...fields }, bodyOf(agent, commandPrefix))];
}

export function pluginFiles(): Files {
  return filesOf(
    ({ name, fields, body }) => [[`skills/${name}/SKILL.md`, markdown(fields, body)]],
    ({ name, fields, body }) => [[`agents/${name}.md`, markdown(fields, body)]],
  );
}

/** Codex ignores `disable-model-invocation`, and takes the same wish from a file beside the skill. */
export function codexPolicies(): Files {
  const policy = 'policy:\n  allow_implicit_invocation: false\n';
  return filesOf(
    (skill) => (isCommand(skill) ? [[`skills/${skill.name}/agents/openai.yaml`, policy]] : []),
    () => [],
  );
}

/** Codex takes no agents from a plugin. */
export function codexAgents(): Files {
  const role = (agent: Definition): object => ({
    name: prefixed(agent),
    description: agent.description,
    ...(isReadOnly(agent) && { sandbox_mode: 'read-only' }),
    developer_instructions: bodyOf(agent, '$goalseal:'),
  });
  return filesOf(
    () => [],
    (agent) => [[`agents/${prefixed(agent)}.toml`, toml(role(agent))]],
  );
}

export function geminiFiles(): Files {
  const commandPrefix = '/goalseal:';
  const command = (skill: Definition): Entry => {
    // Gemini CLI expands a command before any hook sees it, so one that a hook answers expands to itself.
    const body = isTyped(skill) ? `${commandPrefix}${skill.name} $ARGUMENTS` : bodyOf(skill, commandPrefix);
    const prompt = body.replaceAll('$ARGUMENTS', '{{args}}');
    return [`commands/goalseal/${skill.name}.toml`, toml({ description: skill.description, prompt })];
  };
  return filesOf(
    (skill) => [isCommand(skill) ? command(skill) : skillEntry(skill, commandPrefix)],
    (agent) => [agentEntry(agent, { tools: toolsOf(agent, 'gemini') }, { commandPrefix })],
  );
}

export function copilotFiles(): Files {
  return filesOf(
    (skill) => [skillEntry(skill)],
    (agent) => [agentEntry(agent, { tools: toolsOf(agent, 'copilot') }, { ending: '.agent.md' })],
  );
}

export function cursorFiles(): Files {
  return filesOf(
    (skill) => [skillEntry(skill)],
    (agent) => [agentEntry(agent, { readonly: isReadOnly(agent) })],
  );
}

/** Commands become prompt templates in `folder`. Those that a hook answers are left out. */
function templated(folder: string): (skill: Definition) => Entry[] {
  return (skill) => {
    if (!isCommand(skill)) return [skillEntry(skill)];
    const text = markdown({ description: skill.description }, bodyOf(skill));
    return isTyped(skill) ? [] : [[`${folder}/${prefixed(skill)}.md`, text]];
  };
}

export function openCodeFiles(): Files {
  return filesOf(templated('commands'), (agent) => {
    const allowed = toolsOf(agent, 'opencode').map((tool) => [tool, 'allow']);
    return [agentEntry(agent, { mode: 'subagent', permission: { '*': 'deny', ...Object.fromEntries(allowed) } })];
  });
}

/** pi has no sub-agents. */
export function piFiles(): Files {
  return filesOf(templated('prompts'), () => []);
}
