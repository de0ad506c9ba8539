import { type ReactNode, startTransition, use, useOptimistic, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { SearchInput, Switch } from '@/app/_components/field';
import { DataBadge, TrustBadge } from '@/app/_components/labels';
import { Loaded } from '@/app/_components/loaded';
import { attempt } from '@/app/_components/toast';
import { connectAccount } from '@/app/_lib/connect-account';
import type { MyServer } from '@/lib/host/servers/mine';
import { allOf } from '@/lib/platform/words';
import { type Absent, choosableIn, OfferContext, useServerName, useServers } from '../_state/use-offer';
import type { PickerProps } from './server-picker';

const SEARCH_FROM = 8;

const ABSENCES: Record<Absent['reason'], string> = {
  paused: 'Paused by an admin',
  removed: 'Removed by an admin',
  closed: 'Not open to you in this chat',
};

function Standing({ server }: { server: MyServer }): ReactNode {
  const nameOf = useServerName();
  return (
    <>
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
      {server.closes.length > 0 && (
        <p className="w-full text-xs text-warn">
          Once this chat reads from it, the chat can no longer use {allOf(server.closes.map(nameOf))}.
        </p>
      )}
    </>
  );
}

/** `choosable` also holds the servers that this chat's model may not use, so that a change leaves those as they are. */
function Switches({ choices, onChoose, choosable }: PickerProps & { choosable: string[] }): ReactNode {
  const { servers = [], absent = [] } = use(OfferContext);
  const [search, setSearch] = useState('');
  const [chosen, showChosen] = useOptimistic(choices.servers);
  const on = choosable.filter((slug) => chosen?.includes(slug) ?? true);
  const rows = [...servers, ...absent].sort((a, b) => a.slug.localeCompare(b.slug));
  const allOn = rows.every(({ slug }) => on.includes(slug) || !choosable.includes(slug));

  // Only "Switch all on" gives null, which is every server: one that is out of sight now may have been switched off.
  function choose(slugs: string[] | null): void {
    startTransition(async () => {
      showChosen(slugs);
      await attempt(() => onChoose({ servers: slugs }));
    });
  }

  if (rows.length === 0) {
    return (
      <p className="text-muted">
        No server is open to you with this model. An admin can add one, or give your group access.
      </p>
    );
  }
  return (
    <>
      <div className="flex items-center justify-between">
        <p className="font-medium">Servers in this chat</p>
        <Button variant="ghost" size="sm" onClick={() => choose(allOn ? [] : null)}>
          {allOn ? 'Switch all off' : 'Switch all on'}
        </Button>
      </div>
      {rows.length >= SEARCH_FROM && (
        <SearchInput
          label="Find a server"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          className="mt-2"
        />
      )}
      <ul className="-mb-2 divide-y">
        {rows
          .filter(({ name, slug }) => `${name} ${slug}`.toLowerCase().includes(search.trim().toLowerCase()))
          .map((server) => (
            <li key={server.slug} className="flex flex-col gap-1 py-2.5">
              <Switch
                label={<span className="font-medium wrap-anywhere">{server.name}</span>}
                checked={on.includes(server.slug)}
                disabled={!choosable.includes(server.slug)}
                onChange={({ target }) =>
                  choose(target.checked ? [...on, server.slug] : on.filter((slug) => slug !== server.slug))
                }
              />
              <div className="flex flex-wrap items-center gap-1 ps-9">
                {'reason' in server ? (
                  <Badge tone="warn">{ABSENCES[server.reason]}</Badge>
                ) : (
                  <Standing server={server} />
                )}
              </div>
            </li>
          ))}
      </ul>
    </>
  );
}

export function ServerList(props: PickerProps): ReactNode {
  const query = useServers(null);
  return <Loaded query={query}>{(all) => <Switches {...props} choosable={choosableIn(all)} />}</Loaded>;
}
