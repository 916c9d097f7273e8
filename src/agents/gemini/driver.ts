import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { enclose } from '../enclosure.ts';
import { hostFolders, userHomeOf } from '../host-files.ts';
import { readTextIfPresent } from '../model-access.ts';
import { ChatLog } from './chat-log.ts';
import { GeminiStream } from './stream.ts';

const METER_EVERY_MS = 100;

// Gemini CLI does not start without a terminal in a folder that it does not trust.
const HEADLESS = '--output-format=stream-json --approval-mode=yolo --skip-trust';

export function geminiAgent(setting: AgentSetting, program: string): Agent {
  const { choice, env } = setting;
  const folder = hostFolders(env).gemini;
  const records =
    /^(tmp|history|installation_id|(projects|state|oauth_creds|google_accounts|gemini-credentials|mcp-oauth-tokens)\.json)$|\.lock$/;
  const userFiles = { [join(folder, 'settings.json')]: '{}', [join(folder, '.env')]: '' };
  const settingsText = Object.keys(userFiles).map(readTextIfPresent).join('\n');
  const variables = readHomeVariables(env);
  const usesVertex = /vertex/i.test(settingsText) || { ...variables, ...env }.GOOGLE_GENAI_USE_VERTEXAI === 'true';
  const modelSettings = { userFiles, providerIds: usesVertex ? ['google', 'vertex'] : ['google'] };
  const enclosure = enclose({ title: 'Gemini CLI', folders: [folder], records, modelSettings }, setting);
  return {
    cannotMeter: ['microUsd'],
    isolation: enclosure.isolation,
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const session = randomUUID();
      const command = [
        program,
        ...HEADLESS.split(' '),
        `--session-id=${session}`,
        `--include-directories=${turn.scratch}`,
        ...(choice.model ? [`--model=${choice.model}`] : []),
      ] as const;
      const stream = new GeminiStream(turn);
      const log = new ChatLog(folder, session, turn);
      const meter = setInterval(() => log.read(), METER_EVERY_MS);
      const briefing = withoutMentions(turn.briefing);
      const ending = await enclosure
        .run({ ...turn, briefing, env: { ...variables, ...turn.env } }, { command, stream })
        .finally(() => clearInterval(meter));
      log.read();

      const partial = ending.kind === 'cut' || stream.tokens === null;
      const tokens = Math.max(log.tokens, stream.tokens ?? 0);
      return { ending, said: stream.said, spend: { tokens, microUsd: null, ...(partial && { partial }) } };
    },
  };
}

/** Gemini CLI falls back on ~/.env, which the sandbox hides, so its own variables are taken from there. */
function readHomeVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (existsSync(join(hostFolders(env).gemini, '.env'))) return {};
  const entries = Object.entries(parseEnv(readTextIfPresent(join(userHomeOf(env), '.env'))));
  return Object.fromEntries(entries.filter(([name]) => /^(?:GEMINI|GOOGLE)_/.test(name)));
}

/** Gemini CLI takes @path in a prompt as an order to attach that file, and a briefing quotes outside text. */
function withoutMentions(briefing: string): string {
  const escaped = briefing.replace(/(?<!\\)@/g, '\\@');
  return escaped === briefing
    ? briefing
    : `${escaped}\n\nAbove, the backslash before each at sign is not part of the text.`;
}
