import type { ReactNode } from 'react';
import { Field, Select } from '@/app/_components/field';
import { useApi } from '@/app/_lib/use-api';
import type { Profile } from '@/lib/host/identity/members/profile';
import { plural } from '@/lib/platform/words';

/** The most days that the organisation lets a token last: 0 if it has turned tokens off, and undefined until known. */
export const useLongestTokenDays = (): number | undefined => useApi<Profile>('my/profile').data?.tokenDays;

export function ExpiryField({ longest }: { longest: number }): ReactNode {
  return (
    <Field name="expiresInDays" label="Expires after">
      <Select defaultValue={Math.min(30, longest)}>
        {[...new Set([7, 30, 90, 365].map((days) => Math.min(days, longest)))].map((days) => (
          <option key={days} value={days}>
            {plural(days, 'day')}
          </option>
        ))}
      </Select>
    </Field>
  );
}
