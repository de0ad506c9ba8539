import { providerDefaults } from '@/lib/host/models/defaults';
import type { Provider } from '@/lib/models/providers';

export type Preset = {
  id: string;
  label: string;
  provider: Provider;
  baseUrl: string;
  /** Suggestions only: any id that the provider knows can be typed. */
  models: string[];
  needsKey: boolean;
  contextTokens?: number;
  hint: string;
};

const hosted = (provider: Provider, models: string[], hint: string): Preset => {
  const { label, baseUrl } = providerDefaults[provider];
  return { id: provider, label, provider, baseUrl: baseUrl ?? '', models, needsKey: true, hint };
};

const compatible = (preset: Omit<Preset, 'provider'>): Preset => ({ ...preset, provider: 'openai-compatible' });

export const presets: [Preset, ...Preset[]] = [
  hosted('openai', ['gpt-5', 'gpt-5-mini', 'gpt-4.1'], 'Requests ask OpenAI not to store them.'),
  hosted(
    'anthropic',
    ['claude-sonnet-4-6', 'claude-opus-4-6', 'claude-haiku-4-5'],
    'Prompts are cached between steps.',
  ),
  hosted('gemini', ['gemini-2.5-pro', 'gemini-2.5-flash'], 'Use a key from Google AI Studio.'),
  hosted('azure', [], 'Use the resource’s endpoint, and the deployment’s name as the model.'),
  hosted(
    'bedrock',
    ['us.anthropic.claude-sonnet-4-6', 'us.amazon.nova-pro-v1:0'],
    'Use a Bedrock API key, or an IAM access key.',
  ),
  compatible({
    id: 'ollama',
    label: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    models: ['qwen3', 'llama3.1'],
    needsKey: false,
    contextTokens: 32_000,
    hint: 'Choose a model that supports tools, and match the context window to Ollama’s own setting.',
  }),
  compatible({
    id: 'vllm',
    label: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    models: [],
    needsKey: false,
    contextTokens: 32_000,
    hint: 'Start vLLM with --enable-auto-tool-choice and a tool call parser.',
  }),
  compatible({
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    models: [],
    needsKey: true,
    hint: 'Model ids have the form vendor/model.',
  }),
  compatible({
    id: 'mistral',
    label: 'Mistral',
    baseUrl: 'https://api.mistral.ai/v1',
    models: ['mistral-large-latest'],
    needsKey: true,
    hint: 'Use a key from Mistral’s console.',
  }),
  compatible({
    id: 'openai-compatible',
    label: 'Other OpenAI-compatible',
    baseUrl: '',
    models: [],
    needsKey: false,
    hint: 'Any server that answers POST /chat/completions, such as LiteLLM or LM Studio.',
  }),
];
