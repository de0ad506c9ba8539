'use client';

import { type ReactNode, useState } from 'react';
import { Card } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Loaded } from '@/app/_components/loaded';
import { toast } from '@/app/_components/toast';
import { useViewer } from '@/app/_lib/use-viewer';
import { plural } from '@/lib/platform/words';
import { useSettings } from '../_parts/use-settings';

export function TokenLifeCard(): ReactNode {
  const owner = useViewer().can('owner');
  const settings = useSettings();
  const [lowered, setLowered] = useState<number>();

  async function save(tokenDays: number): Promise<void> {
    await settings.change({ tokenDays });
    toast(tokenDays === 0 ? 'Tokens are off' : 'Longest life saved');
  }

  return (
    <Card title="Members’ tokens">
      <Loaded query={settings}>
        {({ tokenDays }) => (
          <Form
            saved={tokenDays}
            submitLabel={owner ? 'Save life' : undefined}
            onSubmit={(values) => (Number(values.tokenDays) < tokenDays ? setLowered : save)(Number(values.tokenDays))}
          >
            <Field
              name="tokenDays"
              label="Longest life of a token (days)"
              hint="For every role. 0 turns tokens off. Only an owner can change it."
            >
              <Input
                type="number"
                min={0}
                max={366}
                defaultValue={tokenDays}
                disabled={!owner}
                className="w-28"
                required
              />
            </Field>
          </Form>
        )}
      </Loaded>
      {lowered !== undefined && (
        <Confirm
          title={lowered === 0 ? 'Turn tokens off?' : `Cap tokens at ${plural(lowered, 'day')}?`}
          description={`Every token${lowered === 0 ? '' : ' that is older'} ends now, and whatever uses one stops. Raising the cap brings none back.`}
          confirmLabel={lowered === 0 ? 'Turn tokens off' : 'Cap tokens'}
          danger
          onConfirm={() => save(lowered)}
          onClose={() => setLowered(undefined)}
        />
      )}
    </Card>
  );
}
