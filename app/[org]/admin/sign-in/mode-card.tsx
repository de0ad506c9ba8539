'use client';

import { type ReactNode, useState } from 'react';
import { Card } from '@/app/_components/card';
import { Checkbox, Fieldset, Radio } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Notice } from '@/app/_components/notice';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import type { Changes } from '@/app/_lib/form-changes';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ProviderView, SsoView } from '@/lib/host/identity/sign-in/sso/view';
import { nameSomeOf, plural } from '@/lib/platform/words';

const MODES = [
  { mode: 'off', label: 'Passwords only', hint: 'Members are not offered the provider.' },
  { mode: 'optional', label: 'Single sign-on or a password', hint: 'Needs a test that passed.' },
  {
    mode: 'only',
    label: 'Single sign-on only',
    hint: 'Ends everyone else’s password sessions. If the provider fails, “gatehouse recover” lets an owner in.',
  },
] as const;

const FATES = {
  off: 'no password, and will need a reset link',
  only: 'not used the provider yet, and will get in only if it knows their address',
};

type Props = { provider: ProviderView; stranded: SsoView['stranded']; onChanged: () => unknown };

function Modes({ provider, stranded }: Omit<Props, 'onChanged'>): ReactNode {
  const owner = useViewer().can('owner');
  const [chosen, setChosen] = useState(provider.mode);
  const { count = 0, emails = [] } = chosen === 'optional' ? {} : stranded[chosen];
  return (
    <>
      <Fieldset legend={<span className="sr-only">How members sign in</span>}>
        {MODES.map(({ mode, label, hint }) => (
          <Radio
            key={mode}
            name="mode"
            value={mode}
            label={label}
            hint={hint}
            checked={mode === chosen}
            onChange={() => setChosen(mode)}
            disabled={!owner}
          />
        ))}
      </Fieldset>
      {chosen === 'only' && provider.mode !== 'only' && (
        <Checkbox
          name="endTokens"
          label="Also end everyone else’s tokens"
          hint="Otherwise a token that was made with a password works until it expires. Scripts that use one will stop."
        />
      )}
      {chosen !== 'optional' && count > 0 && (
        <Notice tone="warn" title={`${plural(count, 'member has', 'members have')} ${FATES[chosen]}`}>
          {nameSomeOf(emails, count)}
        </Notice>
      )}
    </>
  );
}

export function ModeCard({ provider, stranded, onChanged }: Props): ReactNode {
  const owner = useViewer().can('owner');

  async function save({ mode, endTokens }: Record<string, string>, _data: FormData, changes: Changes): Promise<void> {
    if (changes.any()) await api.put('sso/mode', { mode, endTokens: Boolean(endTokens) });
    await onChanged();
    toast('Sign-in methods saved');
  }

  return (
    <Card title="Methods">
      <Form saved={provider.mode} submitLabel={owner ? 'Save methods' : undefined} onSubmit={save}>
        <Modes provider={provider} stranded={stranded} />
      </Form>
    </Card>
  );
}
