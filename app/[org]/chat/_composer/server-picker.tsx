import { Blocks } from 'lucide-react';
import { type ReactNode, startTransition, useOptimistic, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { SearchInput, Switch } from '@/app/_components/field';
import { DataBadge, TrustBadge } from '@/app/_components/labels';
import { Loaded } from '@/app/_components/loaded';
import { Popover } from '@/app/_components/popover';
import { attempt } from '@/app/_components/toast';
import { formatList, plural } from '@/app/_lib/format';
import type { MyServer } from '@/lib/host/servers/mine';
import { connectAccount } from '../_cards/sign-in-card';
import { type Choices, useServerName, useServers } from '../_state/use-offer';

const SEARCH_FROM = 8;

function ServerRow({ server, on, onToggle }: { server: MyServer; on: boolean; onToggle: () => void }): ReactNode {
  const nameOf = useServerName();
  const closes =
    server.closes.length > 0 &&
    `Once this chat reads from it, the chat can no longer use ${formatList(server.closes.map(nameOf))}.`;
  return (
    <li className="flex flex-col gap-1 py-2.5">
      <Switch
        label={<span className="font-medium wrap-anywhere">{server.name}</span>}
        checked={on}
        onChange={onToggle}
      />
      <div className="flex flex-wrap items-center gap-1 ps-9">
        <TrustBadge trust={server.trust} />
        <DataBadge data={server.data} />
        {server.health === 'failing' ? (
          <Badge tone="danger">Not answering</Badge>
        ) : (
          !server.needsSignIn && <Badge>Available</Badge>
        )}
        {server.needsSignIn && (
          <ActionButton size="sm" action={() => connectAccount(server.slug)}>
            Connect your account
          </ActionButton>
        )}
      </div>
      {closes && <p className="ps-9 text-xs text-warn">{closes}</p>}
    </li>
  );
}

type Props = { choices: Choices; onChoose: (choices: Partial<Choices>) => Promise<void> | void };

export function ServerPicker({ choices, onChoose }: Props): ReactNode {
  const query = useServers(choices.model);
  const [search, setSearch] = useState('');
  const [chosen, showChosen] = useOptimistic(choices.servers);
  const all = query.data?.items ?? [];
  const on = all.map(({ slug }) => slug).filter((slug) => chosen?.includes(slug) ?? true);

  function choose(slugs: string[]): void {
    const servers = slugs.length === all.length ? null : slugs;
    startTransition(async () => {
      showChosen(servers);
      await attempt(() => onChoose({ servers }));
    });
  }

  const label = !query.data
    ? 'Servers'
    : all.length === 0
      ? 'No servers'
      : on.length === all.length
        ? plural(all.length, 'server')
        : `${on.length} of ${plural(all.length, 'server')}`;
  return (
    <Popover
      label="Servers in this chat"
      className="w-88"
      trigger={
        <Button variant="ghost" icon={Blocks} className="px-2!">
          {label}
        </Button>
      }
    >
      <Loaded
        query={query}
        empty={
          <p className="text-muted">
            No server is open to you with this model. An admin can add one, or give your group access.
          </p>
        }
      >
        {() => (
          <>
            <div className="flex items-center justify-between">
              <p className="font-medium">Servers in this chat</p>
              <Button
                variant="ghost"
                size="sm"
                onClick={() => choose(on.length === all.length ? [] : all.map(({ slug }) => slug))}
              >
                {on.length === all.length ? 'Switch all off' : 'Switch all on'}
              </Button>
            </div>
            {all.length >= SEARCH_FROM && (
              <SearchInput
                label="Find a server"
                value={search}
                onChange={(event) => setSearch(event.target.value)}
                className="mt-2"
              />
            )}
            <ul className="-mb-2 divide-y">
              {all
                .filter(({ name, slug }) => `${name} ${slug}`.toLowerCase().includes(search.trim().toLowerCase()))
                .map((server) => (
                  <ServerRow
                    key={server.slug}
                    server={server}
                    on={on.includes(server.slug)}
                    onToggle={() =>
                      choose(
                        on.includes(server.slug) ? on.filter((slug) => slug !== server.slug) : [...on, server.slug],
                      )
                    }
                  />
                ))}
            </ul>
          </>
        )}
      </Loaded>
    </Popover>
  );
}
