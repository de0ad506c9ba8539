import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Section } from '@/app/_components/card';
import { CodeBlock } from '@/app/_components/code';
import { CopyField } from '@/app/_components/copy';
import { Dialog } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Tabs } from '@/app/_components/tabs';
import { api } from '@/app/_lib/api';
import { useSearch } from '@/app/_lib/use-search';
import type { MyEndpoint } from '@/lib/host/mcp/manage';
import { ExpiryField, useLongestTokenDays } from '../tokens/expiry-field';
import { TokenMade } from '../tokens/token-made';
import { ServerChoice } from './server-choice';
import { SET_UPS } from './set-up-lines';

type Props = { endpoint: MyEndpoint; onConnected: () => unknown };

function TokenDialog({
  endpoint,
  longest,
  onConnected,
  onClose,
}: Props & { longest: number; onClose: () => void }): ReactNode {
  const [token, setToken] = useState<string>();
  const [servers, setServers] = useState<string[] | null>(null);

  async function create({ name, expiresInDays }: Record<string, string>): Promise<void> {
    setToken(
      (await api.post<{ token: string }>('my/tokens', { name, expiresInDays, scopes: ['tools'], servers })).token,
    );
    await onConnected();
  }

  if (token) {
    const settings = { url: endpoint.url, headers: { Authorization: `Bearer ${token}` } };
    return (
      <TokenMade token={token} onClose={onClose}>
        <CodeBlock label="Example settings" text={JSON.stringify(settings, null, 2)} />
      </TokenMade>
    );
  }
  return (
    <Dialog title="Token for a client" description="It can call tools as you, and do nothing else." onClose={onClose}>
      <Form submitLabel="Create token" onSubmit={create} onCancel={onClose}>
        <Field name="name" label="Name" hint="Cards and the audit call the client by this.">
          <Input autoComplete="off" required />
        </Field>
        <ServerChoice endpoint={endpoint} value={servers} onChange={setServers} />
        <ExpiryField longest={longest} />
      </Form>
    </Dialog>
  );
}

const NAMES = Object.keys(SET_UPS) as (keyof typeof SET_UPS)[];

export function SetUp({ endpoint, onConnected }: Props): ReactNode {
  const [search, setSearch] = useSearch();
  const [making, setMaking] = useState(false);
  const longest = useLongestTokenDays();
  const chosen = NAMES.find((name) => name === search.client) ?? 'claude-code';
  const { label, where, text } = SET_UPS[chosen];
  return (
    <Section
      title="Connect a client"
      description={`Give it this address, and it sends you here to sign in. ${longest === 0 ? 'Your organisation has turned tokens off.' : 'For one that takes only a header, make a token.'}`}
      actions={
        <Button disabled={!longest} onClick={() => setMaking(true)}>
          Make a token
        </Button>
      }
    >
      <CopyField label="Address of the MCP endpoint" value={endpoint.url} />
      <Tabs
        label="Set-up"
        tabs={NAMES.map((value) => ({ value, label: SET_UPS[value].label }))}
        value={chosen}
        onChange={(client) => setSearch({ client })}
      >
        <p className="text-sm text-muted">{where}</p>
        <CodeBlock label={`Set-up for ${label}`} text={text(endpoint.url)} />
      </Tabs>
      {making && longest !== undefined && (
        <TokenDialog endpoint={endpoint} longest={longest} onConnected={onConnected} onClose={() => setMaking(false)} />
      )}
    </Section>
  );
}
