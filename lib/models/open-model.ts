import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { Stream } from '@/lib/platform/egress/stream';
import { sendCompatible } from './compatible/send';
import type { Send } from './draft';
import { type Endpoint, isClaude, type Provider, type Secrets } from './providers';
import { sendThroughSdk } from './send-through-sdk';

/** The AI SDK needs all of `fetch`. Chat Completions is read through `stream`. */
export async function openModel(
  endpoint: Endpoint,
  secrets: Secrets,
  fetch: typeof globalThis.fetch,
  stream: Stream = fetch,
): Promise<Send> {
  // A request's path is added to the base URL as text, so the base URL's query goes on afterwards.
  const [baseUrl = '', query] = endpoint.baseUrl.split(/\?(.*)/);
  const whole = (url: unknown): string => `${url}${query ? `${String(url).includes('?') ? '&' : '?'}${query}` : ''}`;
  const bare = { ...endpoint, baseUrl };
  return endpoint.provider === 'openai-compatible'
    ? sendCompatible(bare, secrets, (url, init) => stream(whole(url), init))
    : sendThroughSdk(await languageOf(endpoint.provider, bare, secrets, (url, init) => fetch(whole(url), init)));
}

/**
 * Loads the provider's package on first use. Every setting is passed, if only as an empty string:
 * a missing one is read from the process environment, which is the operator's and not the organisation's.
 */
async function languageOf(
  provider: Exclude<Provider, 'openai-compatible'>,
  endpoint: Endpoint,
  secrets: Secrets,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  const { model } = endpoint;
  const settings = { baseURL: endpoint.baseUrl, apiKey: secrets.apiKey ?? '', fetch };
  switch (provider) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(model);
    case 'azure':
      return (await import('@ai-sdk/azure')).createAzure(settings).responses(model);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings).messages(model);
    case 'gemini':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings).chat(model);
    case 'bedrock':
      return (await import('@ai-sdk/amazon-bedrock'))
        .createAmazonBedrock({
          ...settings,
          region: endpoint.region ?? '',
          accessKeyId: secrets.accessKeyId ?? '',
          secretAccessKey: secrets.secretAccessKey ?? '',
        })
        .languageModel(model, isClaude(endpoint) ? { modelFamily: 'anthropic' } : {});
  }
}
