'use client';

import { useSearchParams } from 'next/navigation';

type Changes = Record<string, string | null | undefined>;

/** State kept in the address bar (filters, the open tab or row). An empty value removes its parameter. */
export function useSearch(): [Record<string, string | undefined>, (changes: Changes) => void] {
  return [Object.fromEntries(useSearchParams()), changeSearch];
}

function changeSearch(changes: Changes): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, '', url);
}
