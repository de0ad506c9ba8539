import { configMistake, parsePasted } from './parse-pasted';
import { nameFromUrl } from './slug';

type Access =
  { headers: Record<string, string> } | { auth: { kind: 'oauth'; clientId: string; clientSecret?: string } };

export type ConfigEntry = { name: string } & (({ url: string } & Access) | { refusal: string });

type Json = Record<string, unknown>;

const SECTIONS = ['mcpservers', 'servers', 'contextservers', 'mcp'];
const DEEPEST_SECTION = 4;
const BLANK = /\$\{[^}]{1,100}\}|\{env:\w+\}|\$[A-Z_]{3,}|<[^<>]+>|\b(?:YOUR|[Yy]our)[_-][\w-]+/;

/** The servers in another host's configuration: a whole file, or the piece of one that a README gives. */
export function readConfig(pasted: string): ConfigEntry[] {
  const entries = entriesIn(parsePasted(pasted));
  if (entries.length === 0) {
    throw configMistake('This holds no servers. Paste JSON with an “mcpServers” or “servers” section.');
  }
  return entries.map(([name, entry]) => readEntry(name.trim(), entry));
}

function entriesIn(value: unknown): [string, unknown][] {
  const sections = sectionsIn(value, DEEPEST_SECTION);
  if (sections.length > 0) return sections.flatMap(membersOf);
  return isServer(value) ? [named(value)] : holdsServers(value) ? membersOf(value) : [];
}

/** Some hosts keep a section for each project, or under their own name in an editor's settings. */
function sectionsIn(value: unknown, depth: number): object[] {
  if (!isObject(value) || depth === 0) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    SECTIONS.includes(plain(key.split('.').at(-1) ?? '')) && holdsServers(child)
      ? [child]
      : sectionsIn(child, depth - 1),
  );
}

function membersOf(section: object): [string, unknown][] {
  return Array.isArray(section) ? section.filter(isObject).map(named) : Object.entries(section);
}

function named(entry: Json): [string, Json] {
  return [textAt(entry, 'name') ?? (nameFromUrl(urlOf(entry) ?? '') || 'server'), entry];
}

function readEntry(name: string, entry: unknown): ConfigEntry {
  const refuse = (refusal: string): ConfigEntry => ({ name, refusal });
  const url = urlOf(entry);
  if (!url) return refuse(at(entry, 'command') ? stdioRefusal(at(entry, 'args')) : 'It has no URL.');
  if (plain(String(at(entry, 'disabled'))) === 'true' || plain(String(at(entry, 'enabled'))) === 'false') {
    return refuse('It is switched off in this configuration.');
  }
  const access = accessOf(entry);
  if (!access) return refuse('Its headers must be names with text values, such as { "X-Api-Key": "…" }.');
  const values = Object.values('auth' in access ? access.auth : access.headers);
  const blank = BLANK.exec([url, ...values].join('\n'))?.[0];
  return blank
    ? refuse(`It holds the placeholder ${blank}. Put the real value in its place.`)
    : { name, url, ...access };
}

function accessOf(entry: unknown): Access | null {
  const given = at(entry, 'headers', 'httpheaders') ?? at(at(entry, 'requestinit'), 'headers') ?? {};
  if (!isObject(given) || Object.values(given).some((value) => typeof value === 'object')) return null;
  const headers = Object.fromEntries(Object.entries(given).map(([header, value]) => [header, String(value)]));
  const token = textAt(entry, 'authorizationtoken');
  if (token) headers.Authorization = `Bearer ${token}`;

  const client = at(entry, 'oauth', 'auth');
  const clientId = textAt(client, 'clientid');
  if (!clientId || Object.keys(headers).length > 0) return { headers };
  return { auth: { kind: 'oauth', clientId, clientSecret: textAt(client, 'clientsecret') } };
}

function stdioRefusal(args: unknown): string {
  const reason = 'It is a stdio server, which runs as a local program, and Gatehouse starts no programs.';
  const words = Array.isArray(args) ? args.map(String) : [];
  const bridged = words.some((word) => /mcp-remote|mcp-proxy|supergateway/.test(word));
  const remote = bridged && words.find((word) => /^https?:\/\//.test(word));
  return `${reason} ${remote ? `It only relays to ${remote}, so add that URL.` : 'Serve it over HTTP and add its URL.'}`;
}

function urlOf(entry: unknown): string | undefined {
  return textAt(entry, 'url', 'serverurl', 'httpurl');
}

function isServer(value: unknown): value is Json {
  return urlOf(value) !== undefined || at(value, 'command') !== undefined;
}

function holdsServers(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !isServer(value) && Object.values(value).some(isServer);
}

/** Hosts spell one setting as `clientId`, `client_id` or `CLIENT_ID`. */
function plain(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, '');
}

function at(value: unknown, ...keys: string[]): unknown {
  return isObject(value) ? Object.entries(value).find(([key]) => keys.includes(plain(key)))?.[1] : undefined;
}

function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = at(value, ...keys);
  return (typeof found === 'string' && found.trim()) || undefined;
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
