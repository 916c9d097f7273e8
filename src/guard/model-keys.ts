import type { Environment } from './secrets.ts';

const PROVIDERS =
  'AI_GATEWAY ANTHROPIC AZURE_OPENAI CEREBRAS CODEX DEEPSEEK GEMINI GOOGLE GOOGLE_GENERATIVE_AI GROQ MISTRAL ' +
  'OPENAI OPENAI_COMPATIBLE OPENCODE OPENROUTER TOGETHER XAI';

/** The variables from which agents take the key to their model. */
const MODEL_KEYS = new Set([
  ...PROVIDERS.split(' ').map((provider) => `${provider}_API_KEY`),
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_OAUTH_TOKEN',
  'AWS_BEARER_TOKEN_BEDROCK',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'COPILOT_GITHUB_TOKEN',
]);

/** A shorter key is a placeholder for a local server, and turns up in ordinary text. */
export const LEAST_KEY_CHARS = 12;

/** The variables of `env` that hold a model's key, under its usual name or as a copy, other than those `allowed`. */
export function modelKeysIn(env: Environment, allowed: readonly string[] = []): string[] {
  const names = Object.keys(env).filter((name) => env[name] && !allowed.includes(name));
  // On Windows, a variable is found under any letter case.
  const usual = names.filter((name) => MODEL_KEYS.has(name.toUpperCase()));
  const keys = usual.map((name) => env[name]?.trim() ?? '').filter((key) => key.length >= LEAST_KEY_CHARS);
  return names.filter((name) => usual.includes(name) || keys.some((key) => env[name]?.includes(key))).sort();
}

export function without(env: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
