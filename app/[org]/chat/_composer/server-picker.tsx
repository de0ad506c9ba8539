import { Blocks } from 'lucide-react';
import { lazy, type ReactNode, Suspense, use } from 'react';
import { Button } from '@/app/_components/button';
import { Loading } from '@/app/_components/loaded';
import { Popover } from '@/app/_components/popover';
import { plural } from '@/lib/platform/words';
import { type Choices, OfferContext } from '../_state/use-offer';

const ServerList = lazy(() => import('./server-list').then(({ ServerList }) => ({ default: ServerList })));

export type PickerProps = { choices: Choices; onChoose: (choices: Partial<Choices>) => Promise<void> | void };

function labelOf(slugs: string[], chosen: string[] | null): string {
  if (slugs.length === 0) return 'No servers';
  const on = slugs.filter((slug) => chosen?.includes(slug) ?? true).length;
  return `${on < slugs.length ? `${on} of ` : ''}${plural(slugs.length, 'server')}`;
}

export function ServerPicker(props: PickerProps): ReactNode {
  const slugs = use(OfferContext).servers?.map(({ slug }) => slug);
  return (
    <Popover
      label="Servers in this chat"
      className="w-88"
      trigger={
        <Button variant="ghost" icon={Blocks} className="min-w-0 shrink! px-2!">
          <span className="truncate">{slugs ? labelOf(slugs, props.choices.servers) : 'Servers'}</span>
        </Button>
      }
    >
      <Suspense fallback={<Loading />}>
        <ServerList {...props} />
      </Suspense>
    </Popover>
  );
}
