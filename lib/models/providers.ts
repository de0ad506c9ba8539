export const providers = ['openai', 'azure', 'anthropic', 'gemini', 'bedrock', 'openai-compatible'] as const;
export type Provider = (typeof providers)[number];

export const reasoningLevels = ['default', 'low', 'medium', 'high'] as const;
export type Reasoning = (typeof reasoningLevels)[number];

export type Secrets = { apiKey?: string; accessKeyId?: string; secretAccessKey?: string };

/** Where a model is, in the provider's terms. `region` is Bedrock's. */
export type Endpoint = { provider: Provider; baseUrl: string; model: string; region: string | null };

export function isClaude({ provider, model }: Endpoint): boolean {
  return provider === 'anthropic' || (provider === 'bedrock' && /claude|anthropic/.test(model));
}
