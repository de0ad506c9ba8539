import type { ReactNode } from 'react';
import { Checkbox, Fieldset, Radio } from '@/app/_components/field';
import type { MyEndpoint } from '@/lib/host/mcp/manage';
import { allOf, plural } from '@/lib/platform/words';

type Props = { endpoint: MyEndpoint; value: string[] | null; onChange: (value: string[] | null) => void };

/** Null is every server, those that are added later too. */
export function ServerChoice({ endpoint, value, onChange }: Props): ReactNode {
  const { servers: offered, chatOnly } = endpoint;
  const toolsOf = (servers: typeof offered): string =>
    plural(
      servers.reduce((sum, { tools }) => sum + tools, 0),
      'tool',
    );
  const others = (value ?? []).filter((slug) => !offered.some((server) => server.slug === slug));
  const box = (slug: string, label: string): ReactNode => (
    <Checkbox
      key={slug}
      label={label}
      checked={value?.includes(slug)}
      onChange={({ target }) =>
        onChange([...(value ?? []).filter((other) => other !== slug), ...(target.checked ? [slug] : [])])
      }
    />
  );
  return (
    <Fieldset legend="Servers" hint="Some clients take no more than about a hundred tools.">
      <Radio
        name="which"
        label={`All that you may use (${toolsOf(offered)})`}
        checked={value === null}
        onChange={() => onChange(null)}
      />
      <Radio name="which" label="Only some" checked={value !== null} onChange={() => onChange([])} />
      {value && (
        <div className="flex max-h-60 flex-col gap-2 overflow-y-auto ps-6 wrap-anywhere">
          {offered.map((server) => box(server.slug, `${server.name} (${toolsOf([server])})`))}
          {others.map((slug) => box(slug, `${slug} (not on offer now)`))}
        </div>
      )}
      {chatOnly.length > 0 && (
        <p className="text-sm text-muted wrap-anywhere">
          Only in the chat: {allOf(chatOnly)}. Your organisation does not let clients receive data that sensitive.
        </p>
      )}
    </Fieldset>
  );
}
