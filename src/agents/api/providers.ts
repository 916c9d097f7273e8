import type { LanguageModel, ModelMessage } from 'ai';

export interface Endpoint {
  baseURL: string;
  apiKey: string | undefined;
}

export type ProviderOptions = NonNullable<ModelMessage['providerOptions']>;

export interface Provider {
  keyVariables: string[];
  urlVariable: string;
  /** Without one, the user names the server, and it may need no key. */
  url?: string;
  /** Added to an address that is only a host. */
  path: string;
  open(endpoint: Endpoint, name: string): Promise<LanguageModel>;
  options?(cacheKey: string): ProviderOptions;
  /** Marks the end of a prefix, where the provider caches only what is marked. */
  cacheMark?: ProviderOptions;
  /** It would hold tools to strict schemas unless told not to, and those have no optional arguments. */
  strictByDefault?: boolean;
}

export const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    path: '/v1',
    open: async (endpoint, name) => (await import('@ai-sdk/anthropic')).createAnthropic(endpoint)(name),
    cacheMark: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  },
  openai: {
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com',
    path: '/v1',
    open: async (endpoint, name) => (await import('@ai-sdk/openai')).createOpenAI(endpoint).responses(name),
    options: (promptCacheKey) => ({ openai: { store: false, promptCacheKey } }),
    strictByDefault: true,
  },
  google: {
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    url: 'https://generativelanguage.googleapis.com',
    path: '/v1beta',
    open: async (endpoint, name) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(endpoint)(name),
  },
  compatible: {
    keyVariables: ['OPENAI_COMPATIBLE_API_KEY'],
    urlVariable: 'OPENAI_COMPATIBLE_BASE_URL',
    path: '/v1',
    async open(endpoint: Endpoint, name: string): Promise<LanguageModel> {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...endpoint, name: 'compatible', includeUsage: true })(name);
    },
  },
};
