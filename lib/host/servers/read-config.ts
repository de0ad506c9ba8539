import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { invalid } from '@/lib/platform/errors';
import { nameFromUrl } from './slug';

export type ConfigEntry = { name: string } & ({ url: string; headers: Record<string, string> } | { refusal: string });

type Json = Record<string, unknown>;

const SECTIONS = ['mcpServers', 'servers', 'context_servers', 'mcp_servers', 'mcp'];
const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];
const BLANK = /\$\{[^}]+\}|\$[A-Z_]{3,}|<[^<>]+>|\bYOUR[_-][\w-]+/i;

/** The servers in another host's configuration: a whole file, or the piece of one that a README gives. */
export function readConfig(pasted: string): ConfigEntry[] {
  const entries = entriesIn(parseLoosely(pasted));
  if (entries.length === 0)
    throw mistake('This holds no servers. Paste JSON with an “mcpServers” or “servers” section.');
  return entries.map(([name, entry]) => readEntry(name.trim(), entry));
}

function parseLoosely(pasted: string): unknown {
  const unfenced = /```\w*[^\S\n]*\n([\s\S]*?)```/.exec(pasted)?.[1] ?? pasted;
  const spaced = unfenced.replace(/[\ufeff\u00a0\u200b]/g, ' ');
  const quoted = spaced.includes('"') ? spaced : spaced.replace(/[“”]/g, '"');
  const text = /^\s*"/.test(quoted) ? `{${quoted}\n}` : quoted;
  const errors: ParseError[] = [];
  try {
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
    if (errors.length === 0) return value;
  } catch {
    // The parser recurses, so brackets nested thousands deep overflow its stack.
  }
  const line = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
  throw mistake(`This is not valid JSON. Look for a missing comma, quote or bracket near line ${line}.`);
}

function entriesIn(value: unknown): [string, unknown][] {
  if (Array.isArray(value)) return value.filter(isServer).map(named);
  if (!isObject(value)) return [];
  if (isServer(value)) return [named(value)];
  const sections = SECTIONS.flatMap((key) => (isServer(value[key]) ? [] : entriesIn(value[key])));
  if (sections.length > 0) return sections;
  return Object.values(value).some(isServer) ? Object.entries(value) : [];
}

function named(entry: Json): [string, Json] {
  return [typeof entry.name === 'string' ? entry.name : nameFromUrl(urlOf(entry) ?? '') || 'server', entry];
}

function readEntry(name: string, entry: unknown): ConfigEntry {
  const refuse = (refusal: string): ConfigEntry => ({ name, refusal });
  if (!isObject(entry)) return refuse('It has no URL.');
  const url = urlOf(entry);
  if (!url) return refuse('command' in entry ? stdioRefusal(entry) : 'It has no URL.');
  if (entry.disabled === true || entry.enabled === false) return refuse('It is switched off in this configuration.');

  const given = isObject(entry.headers) ? Object.entries(entry.headers) : [];
  const headers = Object.fromEntries(given.map(([header, value]) => [header, String(value)]));
  const blank = BLANK.exec([url, ...Object.values(headers)].join('\n'))?.[0];
  return blank ? refuse(`It holds the placeholder ${blank}. Put the real value in its place.`) : { name, url, headers };
}

function stdioRefusal({ args }: Json): string {
  const reason = 'It is a stdio server, which runs as a local program, and Gatehouse starts no programs.';
  const words = Array.isArray(args) ? args.map(String) : [];
  const bridged = words.some((word) => /mcp-remote|mcp-proxy|supergateway/.test(word));
  const remote = bridged && words.find((word) => /^https?:\/\//.test(word));
  return `${reason} ${remote ? `It only relays to ${remote}, so add that URL.` : 'Serve it over HTTP and add its URL.'}`;
}

function urlOf(entry: Json): string | undefined {
  return URL_KEYS.map((key) => entry[key]).find((value) => typeof value === 'string');
}

function isServer(value: unknown): value is Json {
  return isObject(value) && (urlOf(value) !== undefined || 'command' in value);
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function mistake(message: string): Error {
  return invalid('invalid_config', message, { errors: [{ path: 'text', message }] });
}
