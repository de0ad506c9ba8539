import type { Provider } from '@/lib/models/providers';

const numberOf = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);

/** The form's values as the API takes them. An empty key is left out, which keeps the saved one. */
export function settingsFrom(provider: Provider, values: Record<string, string>): object {
  const prices = Object.fromEntries(
    ['input', 'output', 'cacheRead', 'cacheWrite'].map((kind) => [kind, numberOf(values[`prices.${kind}`])]),
  );
  return {
    provider,
    baseUrl: values.baseUrl,
    model: values.model,
    region: values.region,
    apiKey: values.apiKey || (values.dropKey ? null : undefined),
    accessKeyId: values.accessKeyId,
    secretAccessKey: values.secretAccessKey,
    contextTokens: numberOf(values.contextTokens),
    maxOutputTokens: numberOf(values.maxOutputTokens) ?? null,
    reasoning: values.reasoning,
    images: 'images' in values,
    pdfs: 'pdfs' in values,
    prices: Object.values(prices).some((price) => price !== undefined) ? prices : null,
  };
}
