import { fileURLToPath } from 'node:url';
import type { Files } from '../../test/support/scratch.ts';

/** How to point one pinned host at the scripted model, with nothing else to reach. */
export interface Host {
  title: string;
  /** Its name on PATH, and for --agent. */
  name: string;
  program: string;
  /** The Node that must run it, where ours is too old. */
  node?: string;
  env(modelUrl: string): NodeJS.ProcessEnv;
  homeFiles(modelUrl: string): Files;
}

export const installed = (path: string) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));

export const claude: Host = {
  title: 'Claude Code',
  name: 'claude',
  program: installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  env: (modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  }),
  homeFiles: () => ({}),
};

function codexWith(title: string, model: string): Host {
  return {
    title,
    name: 'codex',
    program: installed('@openai/codex/bin/codex.js'),
    env: () => ({ SCRIPTED_KEY: 'dummy' }),
    homeFiles: (modelUrl) => ({
      '.codex/config.toml': `
model = "${model}"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
    }),
  };
}

/** Codex gives plain tools to a model that it does not know, and code mode to most that it does. */
export const codex = codexWith('Codex', 'scripted-model');
export const codexInCodeMode = codexWith('Codex in code mode', 'gpt-6.2-sol');
