const GENERIC_LABELS = new Set(['www', 'mcp', 'api', 'server', 'gateway']);

/** A slug made from a name as people write it: “Acme Docs (EU)” gives `acme-docs-eu`. */
export function slugFrom(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 64)
    .replace(/^-|-$/g, '');
}

/** A name to suggest for an address: `https://mcp.acme.example/v1` gives `acme`. Empty if it holds none. */
export function nameFromUrl(url: string): string {
  const host = /^(?:\w+:\/\/)?([^/:?#@]+)/.exec(url.trim())?.[1]?.toLowerCase() ?? '';
  if (/^(?:[\d.]+|localhost|\[.*)$/.test(host)) return '';
  const labels = host.split('.');
  return labels.slice(0, Math.max(1, labels.length - 1)).find((label) => !GENERIC_LABELS.has(label)) ?? '';
}
