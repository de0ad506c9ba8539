'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card, Details } from '@/app/_components/card';
import { Confirm, SidePanel } from '@/app/_components/dialog';
import { api } from '@/app/_lib/api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ProviderView } from '@/lib/host/identity/sign-in/sso/view';
import { allOf } from '@/lib/platform/words';
import { ProviderForm } from './provider-form';

type Props = { callbackUrl: string; provider: ProviderView | null; onChanged: () => unknown };

function newcomers({ createMembers, domains }: ProviderView): string {
  if (!createMembers) return 'Must be invited first';
  return domains.length > 0 ? `Become members if their address is at ${allOf(domains)}` : 'Become members';
}

export function ProviderCard({ callbackUrl, provider, onChanged }: Props): ReactNode {
  const owner = useViewer().can('owner');
  const [doing, setDoing] = useState<'edit' | 'remove'>();
  const close = (): void => setDoing(undefined);

  const actions = provider ? (
    <>
      <Button onClick={() => setDoing('edit')}>Edit</Button>
      {provider.mode === 'off' && (
        <Button variant="danger" onClick={() => setDoing('remove')}>
          Remove
        </Button>
      )}
    </>
  ) : (
    <Button variant="primary" onClick={() => setDoing('edit')}>
      Set up single sign-on
    </Button>
  );

  return (
    <Card
      title="Provider"
      description={
        !provider &&
        'None yet, so members sign in with passwords. Entra, Okta, Google, Keycloak and any other OpenID Connect provider can be used.'
      }
      actions={owner && actions}
    >
      {provider && (
        <Details
          items={[
            ['Issuer', provider.issuer],
            ['Client ID', provider.clientId],
            ['Client secret', provider.hasSecret ? 'Stored, encrypted' : 'Missing: enter it again'],
            ['Callback URL', callbackUrl],
            ['Newcomers', newcomers(provider)],
            ['Mapped groups', [...new Set(provider.groupMappings.map(({ group }) => group))].join(', ') || 'None'],
          ]}
        />
      )}
      <SidePanel open={doing === 'edit'} title="Single sign-on provider" onClose={close}>
        <ProviderForm
          callbackUrl={callbackUrl}
          provider={provider && { ...provider, ...provider.pending }}
          onSaved={onChanged}
          onClose={close}
        />
      </SidePanel>
      <Confirm
        open={doing === 'remove'}
        title="Remove the provider?"
        description="Members keep their accounts, and sign in as they do now."
        confirmLabel="Remove provider"
        danger
        onConfirm={() => api.delete('sso').then(onChanged)}
        onClose={close}
      />
    </Card>
  );
}
