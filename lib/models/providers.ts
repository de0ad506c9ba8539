export const providers = ['openai', 'azure', 'anthropic', 'gemini', 'bedrock', 'openai-compatible'] as const;
export type Provider = (typeof providers)[number];

export const reasoningLevels = ['default', 'low', 'medium', 'high'] as const;
export type Reasoning = (typeof reasoningLevels)[number];

export type Secrets = { apiKey?: string; accessKeyId?: string; secretAccessKey?: string };

/** Where a model is, in the provider's terms. `region` is Bedrock's. */
export type Endpoint = { provider: Provider; baseUrl: string; model: string; region: string | null };

type ProviderDefaults = {
  label: string;
  baseUrl: string | null;
  contextTokens: number;
  images: boolean;
  pdfs: boolean;
};

export const providerDefaults: Record<Provider, ProviderDefaults> = {
  openai: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', contextTokens: 128_000, images: true, pdfs: true },
  azure: { label: 'Azure OpenAI', baseUrl: null, contextTokens: 128_000, images: true, pdfs: true },
  anthropic: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    contextTokens: 200_000,
    images: true,
    pdfs: true,
  },
  gemini: {
    label: 'Google Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    contextTokens: 1_000_000,
    images: true,
    pdfs: true,
  },
  bedrock: { label: 'Amazon Bedrock', baseUrl: null, contextTokens: 200_000, images: true, pdfs: false },
  'openai-compatible': {
    label: 'OpenAI-compatible',
    baseUrl: null,
    contextTokens: 128_000,
    images: false,
    pdfs: false,
  },
};

export function isClaude({ provider, model }: Endpoint): boolean {
  return provider === 'anthropic' || (provider === 'bedrock' && /claude|anthropic/.test(model));
}
