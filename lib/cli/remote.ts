import { type Command, Option } from 'commander';
import { invalid, unavailable } from '@/lib/platform/errors';

export type RemoteOptions = { url: string; org: string; token: string };

type RequestOptions = { method?: string; headers?: Record<string, string>; body?: string };

type RemoteApi = {
  /** Gatehouse's answer, whatever its status. The path is relative to the organisation, as in `policy`. */
  fetch(path: string, options?: RequestOptions): Promise<Response>;
  /** A successful answer; any other is thrown with the problem's own words. */
  request(path: string, options?: RequestOptions): Promise<Response>;
};

/** Adds the options of a command that works through a running Gatehouse's API. */
export function withRemoteOptions(command: Command): Command {
  return command
    .addOption(new Option('--url <url>', 'address of Gatehouse').env('GATEHOUSE_URL').default('http://127.0.0.1:3000'))
    .addOption(new Option('--org <slug>', 'organisation').env('GATEHOUSE_ORG').makeOptionMandatory())
    .addOption(new Option('--token <token>', 'API token').env('GATEHOUSE_TOKEN').makeOptionMandatory());
}

export function remoteApi({ url, org, token }: RemoteOptions): RemoteApi {
  const address = url.trim().replace(/\/+$/, '');
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw invalid('invalid_url', `"${url}" is not an address. Give --url as, say, https://gatehouse.example.com.`);
  }
  const base = `${address}/api/v1/orgs/${encodeURIComponent(org.trim().toLowerCase())}`;
  if (!/^[!-~]+$/.test(token.trim())) {
    throw invalid('invalid_token', 'The token is empty, or has a space or a line break in it. Copy it again.');
  }

  const send: RemoteApi['fetch'] = async (path, options = {}) => {
    const response = await fetch(`${base}/${path}`, {
      ...options,
      headers: { authorization: `Bearer ${token.trim()}`, ...options.headers },
    }).catch((error: Error) => {
      const cause = (error.cause as Error | undefined)?.message || error.message;
      throw unavailable('unreachable', `Cannot reach ${address} (${cause}). Start Gatehouse, or correct --url.`);
    });
    // A proxy's sign-in page is a 200 too.
    const types = response.ok ? /^application\/(json|x-ndjson)/ : /^application\/problem\+json/;
    if (types.test(response.headers.get('content-type') ?? '')) return response;
    throw invalid(
      'unexpected_answer',
      `${address} answered ${response.status}, and not as Gatehouse does. Check --url.`,
    );
  };

  const request: RemoteApi['request'] = async (path, options) => {
    const response = await send(path, options);
    if (response.ok) return response;
    const { code, detail }: { code: string; detail: string } = await response.json();
    throw invalid(code, detail);
  };

  return { fetch: send, request };
}
