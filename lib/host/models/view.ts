import type { ModelEntry } from './load';

export type ModelView = Omit<ModelEntry, 'secrets' | 'instructions'> & { key: 'api-key' | 'access-key' | null };

/** A model as the console, the API and the audit show it: with the kind of key that it has, never the key. */
export function viewOf({
  secrets,
  instructions: _instructions,
  ...shown
}: Omit<ModelEntry, 'instructions'> & { instructions?: string }): ModelView {
  return { ...shown, key: secrets.apiKey ? 'api-key' : secrets.accessKeyId ? 'access-key' : null };
}
