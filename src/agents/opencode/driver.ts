import { join } from 'node:path';
import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { enclose } from '../enclosure.ts';
import { hostFolders, xdgFolder } from '../host-files.ts';
import { OpenCodeStream } from './stream.ts';

// With no title, OpenCode would make a model call for one and leave it out of the stream.
const HEADLESS = 'run --format=json --auto --title=goalseal';

const SETTINGS_NAMES = ['config.json', 'opencode.json', 'opencode.jsonc'];
// OpenCode would try to add a missing $schema.
const EMPTY_SETTINGS = '{"$schema":"https://opencode.ai/config.json"}';

export function openCodeAgent(setting: AgentSetting, program: string): Agent {
  const { choice, env } = setting;
  const own = (['DATA', 'STATE', 'CACHE'] as const).map((kind) => xdgFolder(env, kind, 'opencode'));
  const records = /^(log|locks|repos|snapshot|storage|tool-output)$|^opencode\.db|^(auth|model|models|kv)\.json$/;
  const folder = hostFolders(env).opencode;
  const settingsFiles = [
    ...SETTINGS_NAMES.map((name) => join(folder, name)),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
  ];
  const modelSettings = {
    userFiles: Object.fromEntries(settingsFiles.map((path) => [path, EMPTY_SETTINGS])),
    projectFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json'],
    // Its catalogue of models.
    hosts: ['models.dev', 'models.opencode.ai'],
  };
  const enclosure = enclose({ title: 'OpenCode', folders: [folder, ...own], records, modelSettings }, setting);
  const command = [program, ...HEADLESS.split(' '), ...(choice.model ? [`--model=${choice.model}`] : [])] as const;
  // The stream leaves out what sub-agents spend, so there are none.
  const noSubagents = { OPENCODE_PERMISSION: JSON.stringify({ task: 'deny' }) };
  return {
    cannotMeter: [],
    isolation: enclosure.isolation,
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const stream = new OpenCodeStream(turn);
      const ending = await enclosure.run(turn, { command, env: noSubagents, stream });
      return { ending, said: stream.said, spend: stream.meter.spend(ending, stream.ending) };
    },
  };
}
