import { join } from 'node:path';
import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { enclose } from '../enclosure.ts';
import { hostFolders } from '../host-files.ts';
import { PiStream } from './stream.ts';

export function piAgent(setting: AgentSetting, program: string): Agent {
  const { choice, env } = setting;
  const records = /^(sessions|tmp|auth\.json|models-store\.json)$|\.(lock|log)$/;
  const folder = hostFolders(env).pi;
  const userFiles = {
    [join(folder, 'settings.json')]: '{}',
    [join(folder, 'models.json')]: '{"providers":{}}',
    [join(folder, 'mcp.json')]: '{"mcpServers":{}}',
  };
  const modelSettings = { userFiles, projectFiles: ['.pi/settings.json'] };
  const enclosure = enclose({ title: 'pi', folders: [folder], records, modelSettings }, setting);
  const command = [program, '--print', '--mode', 'json', ...(choice.model ? ['--model', choice.model] : [])] as const;
  return {
    cannotMeter: [],
    isolation: enclosure.isolation,
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const stream = new PiStream(turn);
      const ending = await enclosure.run(turn, { command, stream });
      return { ending, said: stream.said, spend: stream.meter.spend(ending, stream.ending) };
    },
  };
}
