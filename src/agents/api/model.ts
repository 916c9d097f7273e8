import type { LanguageModel } from 'ai';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { LEAST_KEY_CHARS } from '../../guard/model-keys.ts';
import type { AgentSetting } from '../agent.ts';
import { type Terms, termsOf } from './prices.ts';
import { type Endpoint, PROVIDERS, type Provider } from './providers.ts';

export interface Model extends Terms {
  /** `provider/name`. */
  id: string;
  provider: Provider;
  language: LanguageModel;
  withoutKey(text: string): string;
}

export async function openModel(id: string, { env, home }: Pick<AgentSetting, 'env' | 'home'>): Promise<Model> {
  const [, providerId = '', name = ''] = id.match(/^([a-z]+)\/([\x21-\x7e]{1,200})$/) ?? [];
  const provider = Object.hasOwn(PROVIDERS, providerId) ? PROVIDERS[providerId] : undefined;
  if (!provider) {
    throw new Refusal(
      'bad_input',
      id ? `"${oneLine(id, 80)}" does not name a provider and a model.` : 'The built-in agent needs a model.',
      `Give --model PROVIDER/NAME, where PROVIDER is one of ${Object.keys(PROVIDERS).join(', ')}.`,
    );
  }
  const endpoint = endpointOf(provider, env);
  const { apiKey = '', baseURL } = endpoint;
  return {
    id,
    provider,
    language: await provider.open(endpoint, name),
    withoutKey: (text) => (apiKey.length < LEAST_KEY_CHARS ? text : text.replaceAll(apiKey, '[the API key]')),
    ...termsOf(home, id, name, provider.url ? { providerId } : { providerApiUrl: baseURL }),
  };
}

function endpointOf({ keyVariables, urlVariable, url, path }: Provider, env: NodeJS.ProcessEnv): Endpoint {
  const apiKey = keyVariables.map((name) => env[name]?.trim()).find(Boolean);
  if (url && !apiKey) {
    throw new Refusal('bad_input', `${keyVariables[0]} is not set.`, 'Set it to your API key, and run this again.');
  }
  const address = URL.parse(env[urlVariable] || url || '');
  if (!address || !/^https?:$/.test(address.protocol)) {
    const next = "Set it to the server's address, such as http://localhost:11434/v1.";
    throw new Refusal('bad_input', `${urlVariable} is not an http or https address.`, next);
  }
  return { apiKey, baseURL: address.origin + (address.pathname.replace(/\/+$/, '') || path) };
}
