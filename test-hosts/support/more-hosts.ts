import which from 'which';
import { type Host, installed } from './hosts.ts';

const json = (value: object) => JSON.stringify(value, null, 2);
const platform = `${process.platform}-${process.arch}`;

/** Dollars for a million tokens. A call with the usual usage costs $0.001305. */
const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 0 };

export const pi: Host = {
  title: 'pi',
  name: 'pi',
  program: installed('@earendil-works/pi-coding-agent/dist/bundle/cli.js'),
  get node() {
    return Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : which.sync('node22');
  },
  env: () => ({ PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1' }),
  homeFiles: (modelUrl) => ({
    '.pi/agent/settings.json': json({
      defaultProvider: 'scripted',
      defaultModel: 'scripted-model',
      retry: { enabled: false },
      compaction: { keepRecentTokens: 1 },
    }),
    '.pi/agent/models.json': json({
      providers: {
        scripted: {
          baseUrl: `${modelUrl}/v1`,
          api: 'openai-completions',
          apiKey: 'dummy',
          models: [
            { id: 'scripted-model', contextWindow: 1_000_000, maxTokens: 32_000, cost: PRICES },
            { id: 'another-model', contextWindow: 1_000_000, maxTokens: 32_000 },
          ],
        },
      },
    }),
  }),
};

export const gemini: Host = {
  title: 'Gemini CLI',
  name: 'gemini',
  program: installed('@google/gemini-cli/bundle/gemini.js'),
  env: (modelUrl) => ({ GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: modelUrl }),
  homeFiles: () => ({
    '.gemini/settings.json': json({
      model: { name: 'gemini-2.5-pro' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      telemetry: { enabled: false },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
    }),
  }),
};

const OFF_IN_OPENCODE = 'AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD DEFAULT_PLUGINS SHARE CLAUDE_CODE'.split(' ');

export const opencode: Host = {
  title: 'OpenCode',
  name: 'opencode',
  program: installed(`opencode-${platform}/bin/opencode`),
  env: () => ({
    ...Object.fromEntries(OFF_IN_OPENCODE.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    npm_config_offline: 'true',
  }),
  homeFiles(modelUrl) {
    const model = { tool_call: true, limit: { context: 1_000_000, output: 32_000 } };
    const cost = { input: PRICES.input, output: PRICES.output, cache_read: PRICES.cacheRead };
    return {
      '.config/opencode/opencode.json': json({
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/scripted-model',
        enabled_providers: ['scripted'],
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' },
            models: { 'scripted-model': { ...model, cost }, 'another-model': model },
          },
        },
      }),
    };
  },
};

export const copilot: Host = {
  title: 'Copilot CLI',
  name: 'copilot',
  program: installed(`@github/copilot-${platform}/copilot`),
  env: (modelUrl) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_TYPE: 'openai',
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'scripted-model',
  }),
  homeFiles: () => ({}),
};
