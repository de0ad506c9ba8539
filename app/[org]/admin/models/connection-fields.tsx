'use client';

import { type ReactNode, useId, useState } from 'react';
import { Checkbox, Field, Input, Select } from '@/app/_components/field';
import { bedrockUrl } from '@/lib/host/models/defaults';
import type { ModelView } from '@/lib/host/models/view';
import type { Preset } from './presets';

export type PresetProps = { preset: Preset; saved?: ModelView };

const plain = { autoComplete: 'off', autoCapitalize: 'none', spellCheck: false };

export function ConnectionFields({ preset, saved }: PresetProps): ReactNode {
  const suggestions = useId();
  const azure = preset.provider === 'azure';
  return (
    <>
      {preset.provider === 'bedrock' ? (
        <BedrockAddress saved={saved} />
      ) : (
        <Field name="baseUrl" label={azure ? 'Endpoint' : 'Base URL'}>
          <Input
            {...plain}
            required
            inputMode="url"
            defaultValue={saved?.baseUrl ?? preset.baseUrl}
            placeholder={azure ? 'https://RESOURCE.openai.azure.com' : 'https://models.example.com/v1'}
          />
        </Field>
      )}
      <Field name="model" label={azure ? 'Deployment' : 'Model id'}>
        <Input
          {...plain}
          required
          list={suggestions}
          defaultValue={saved?.model}
          placeholder={preset.models[0] && `For example, ${preset.models[0]}`}
        />
        <datalist id={suggestions}>
          {preset.models.map((model) => (
            <option key={model} value={model} />
          ))}
        </datalist>
      </Field>
      <KeyFields preset={preset} saved={saved} />
    </>
  );
}

function BedrockAddress({ saved }: { saved?: ModelView }): ReactNode {
  const custom = saved && saved.baseUrl !== bedrockUrl(saved.region) ? saved.baseUrl : '';
  return (
    <div className="grid gap-4 sm:grid-cols-[1fr_2fr]">
      <Field name="region" label="Region">
        <Input {...plain} required defaultValue={saved?.region ?? 'us-east-1'} />
      </Field>
      <Field name="baseUrl" label="Private endpoint" optional>
        <Input {...plain} inputMode="url" defaultValue={custom} />
      </Field>
    </div>
  );
}

function KeyFields({ preset, saved }: PresetProps): ReactNode {
  const [kind, setKind] = useState<string>(saved?.key ?? 'api-key');
  const kept = saved?.key === kind;
  const secret = { type: 'password', autoComplete: 'new-password', required: preset.needsKey && !kept };
  const hint = kept ? 'A key is saved. Leave this empty to keep it.' : 'Stored encrypted, and never shown again.';
  return (
    <>
      {preset.provider === 'bedrock' && (
        <Field label="Sign in with">
          <Select value={kind} onChange={({ target }) => setKind(target.value)}>
            <option value="api-key">A Bedrock API key</option>
            <option value="access-key">An IAM access key</option>
          </Select>
        </Field>
      )}
      {kind === 'api-key' ? (
        <Field name="apiKey" label="API key" optional={!preset.needsKey} hint={hint}>
          <Input {...secret} />
        </Field>
      ) : (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field name="accessKeyId" label="Access key id">
            <Input {...plain} required={secret.required} />
          </Field>
          <Field name="secretAccessKey" label="Secret access key" hint={hint}>
            <Input {...secret} />
          </Field>
        </div>
      )}
      {kept && !preset.needsKey && <Checkbox name="dropKey" label="Remove the saved key" />}
    </>
  );
}
