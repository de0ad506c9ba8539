import { startMcpServer } from './mcp-server';
import type { McpServerOptions } from './mcp-server/definition';
import { startOidcProvider } from './oidc-provider';

type Options = McpServerOptions & {
  /** Gatehouse's callback, for the client that is registered beforehand. */
  callbackUrl: string;
  /** The scope that a tool needs, where that is more than `notes:read`. */
  scopes?: Record<string, string>;
  /** Only calls need a token. */
  listsOpenly?: boolean;
  configuration?: Record<string, unknown>;
};

/**
 * An MCP server behind a real authorization server, with accounts `ada` and `grace`, dynamic registration and
 * single-use refresh tokens. The tool `whoami` says whose token it was given.
 */
export async function startOAuthServer({ callbackUrl, scopes = {}, listsOpenly, configuration, ...options }: Options) {
  const provider = await startOidcProvider({
    redirectUris: [callbackUrl],
    accounts: { ada: {}, grace: {} },
    configuration: {
      issueRefreshToken: () => true,
      rotateRefreshToken: true,
      ttl: { AccessToken: 600, ClientCredentials: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600 },
      scopes: ['openid', 'offline_access', 'notes:read', 'notes:write'],
      features: {
        registration: { enabled: true },
        revocation: { enabled: true, allowedPolicy: () => true },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_, audience) => ({
            audience,
            scope: 'notes:read notes:write',
            accessTokenFormat: 'opaque',
          }),
        },
      },
      ...configuration,
    },
  });

  const state = { issuer: provider.issuer, tokenOutages: 0 };
  /** The grant type of each token that was issued, in order. */
  const issued: string[] = [];
  const seen = new Set<string>();
  const expired = new Set<string>();
  provider.provider.on('grant.success', (context) => issued.push(context.oidc.params.grant_type));
  provider.provider.use(async (context, next) => {
    if (context.path === '/token' && state.tokenOutages > 0) {
      state.tokenOutages--;
      context.status = 503;
    } else await next();
  });

  async function tokenIn(authorization: string | null | undefined) {
    const value = authorization?.replace('Bearer ', '');
    if (!value || expired.has(value)) return undefined;
    seen.add(value);
    const { AccessToken, ClientCredentials } = provider.provider;
    const token = (await AccessToken.find(value)) ?? (await ClientCredentials.find(value));
    return token?.aud === server.url ? token : undefined;
  }

  const whoami = async (_, { headers }) => {
    const token = await tokenIn(headers.authorization);
    return `You are ${token.accountId ?? token.clientId}`;
  };

  const server = await startMcpServer({
    ...options,
    tools: { whoami: { run: whoami }, ...options.tools },
    async intercept(request, method) {
      const { origin, pathname } = new URL(request.url);
      if (pathname.startsWith('/.well-known/')) {
        return Response.json({ resource: server.url, authorization_servers: [state.issuer] });
      }
      if (listsOpenly && method !== 'tools/call') return undefined;
      const token = await tokenIn(request.headers.get('authorization'));
      const scope = (method === 'tools/call' && scopes[(await request.clone().json()).params.name]) || 'notes:read';
      if (token?.scopes.has(scope)) return undefined;
      const error = token ? 'error="insufficient_scope", ' : '';
      const challenge = `Bearer ${error}scope="${scope}", resource_metadata="${origin}/.well-known/oauth-protected-resource"`;
      return new Response(null, { status: token ? 403 : 401, headers: { 'www-authenticate': challenge } });
    },
  });

  return {
    server,
    provider,
    state,
    issued,
    /** From now on the server refuses every access token that it has seen. */
    expireTokens: () => {
      for (const token of seen) expired.add(token);
    },
    close: () => Promise.all([server.close(), provider.close()]),
  };
}
