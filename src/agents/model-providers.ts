/** What a host needs in order to call one provider's models and to refresh its login. */
export interface ModelProvider {
  /** Matches the provider's ids in pi and OpenCode. */
  idPattern: RegExp;
  hosts: string[];
  variablePattern: RegExp;
  /** Relative to the home directory. */
  credentialPaths?: string[];
}

function defineProvider(
  idPattern: RegExp,
  variablePattern: RegExp,
  hosts: string,
  ...credentialPaths: string[]
): ModelProvider {
  return { idPattern, variablePattern, hosts: hosts.split(' '), credentialPaths };
}

const GOOGLE_LOGIN = 'oauth2.googleapis.com accounts.google.com';

/** Gateways to a whole cloud account. Their credentials are passed on only if the provider is chosen by name. */
export const CLOUD_PROVIDERS: ModelProvider[] = [
  defineProvider(
    /bedrock/,
    /^AWS_/,
    'bedrock-runtime.*.amazonaws.com sts.amazonaws.com sts.*.amazonaws.com oidc.*.amazonaws.com portal.sso.*.amazonaws.com',
    '.aws',
  ),
  defineProvider(
    /vertex/,
    /^GOOGLE_/,
    `aiplatform.googleapis.com *-aiplatform.googleapis.com aiplatform.*.rep.googleapis.com sts.googleapis.com iamcredentials.googleapis.com ${GOOGLE_LOGIN}`,
    '.config/gcloud',
  ),
  defineProvider(
    /^azure/,
    /^AZURE_(?:OPENAI_)?API_KEY$/,
    '*.openai.azure.com *.cognitiveservices.azure.com *.services.ai.azure.com',
  ),
  defineProvider(/^cloudflare/, /^CLOUDFLARE_API_/, 'gateway.ai.cloudflare.com api.cloudflare.com'),
  defineProvider(/copilot/, /^COPILOT_GITHUB_TOKEN$/, 'api.githubcopilot.com api.*.githubcopilot.com api.github.com'),
  defineProvider(/^huggingface/, /^HF_TOKEN$/, 'router.huggingface.co'),
];

export const MODEL_PROVIDERS: ModelProvider[] = [
  defineProvider(/^anthropic/, /^ANTHROPIC_/, 'api.anthropic.com platform.claude.com console.anthropic.com claude.ai'),
  defineProvider(/^openai/, /^OPENAI_API_KEY$/, 'api.openai.com auth.openai.com chatgpt.com'),
  defineProvider(
    /^google(?!-vertex)/,
    /^(?:GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI)_API_KEY$/,
    `generativelanguage.googleapis.com cloudcode-pa.googleapis.com ${GOOGLE_LOGIN}`,
  ),
  defineProvider(/^opencode/, /^OPENCODE_API_KEY$/, 'opencode.ai'),
  defineProvider(/^openrouter/, /^OPENROUTER_API_KEY$/, 'openrouter.ai'),
  defineProvider(/^vercel/, /^AI_GATEWAY_API_KEY$/, 'ai-gateway.vercel.sh'),
  defineProvider(/^xai/, /^XAI_API_KEY$/, 'api.x.ai auth.x.ai'),
  defineProvider(/^groq/, /^GROQ_API_KEY$/, 'api.groq.com'),
  defineProvider(/^cerebras/, /^CEREBRAS_API_KEY$/, 'api.cerebras.ai'),
  defineProvider(/^mistral/, /^MISTRAL_API_KEY$/, 'api.mistral.ai'),
  defineProvider(/^deepseek/, /^DEEPSEEK_API_KEY$/, 'api.deepseek.com'),
  defineProvider(/^together/, /^TOGETHER_API_KEY$/, 'api.together.ai api.together.xyz'),
  defineProvider(/^fireworks/, /^FIREWORKS_API_KEY$/, 'api.fireworks.ai'),
  defineProvider(/^baseten/, /^BASETEN_API_KEY$/, 'inference.baseten.co'),
  defineProvider(/^nvidia/, /^NVIDIA_API_KEY$/, 'integrate.api.nvidia.com'),
  defineProvider(/^meta/, /^META_API_KEY$/, 'api.meta.ai auth.meta.com'),
  defineProvider(/^zai|^zhipu/, /^(?:ZAI|ZHIPU)_\w*API_KEY$/, 'api.z.ai open.bigmodel.cn'),
  defineProvider(/^minimax/, /^MINIMAX_\w*API_KEY$/, 'api.minimax.io api.minimaxi.com'),
  defineProvider(
    /^moonshot|^kimi/,
    /^(?:MOONSHOT|KIMI)_API_KEY$/,
    'api.moonshot.ai api.moonshot.cn api.kimi.com auth.kimi.com',
  ),
  defineProvider(/^qwen/, /^QWEN_\w*API_KEY$/, 'token-plan.maas.qwencloudapi.com token-plan.maas.qianwenaiapi.com'),
  defineProvider(/^xiaomi/, /^XIAOMI_\w*API_KEY$/, '*.xiaomimimo.com'),
];
