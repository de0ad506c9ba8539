import { buildDiscoveryUrls, checkResourceAllowed } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { askJson, oauthError, providerUnavailable } from './http';

const WebUrl = z.url({ protocol: /^https?$/ }).max(2000);
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const Names = maybe(z.array(z.string().max(500)).max(500));

const ResourceMetadata = z.object({
  resource: WebUrl,
  authorization_servers: z.array(WebUrl),
  scopes_supported: Names,
});

const ProviderMetadata = z.object({
  issuer: WebUrl,
  token_endpoint: WebUrl,
  authorization_endpoint: maybe(WebUrl),
  registration_endpoint: maybe(WebUrl),
  revocation_endpoint: maybe(WebUrl),
  scopes_supported: Names,
  code_challenge_methods_supported: Names,
  token_endpoint_auth_methods_supported: Names,
  authorization_response_iss_parameter_supported: maybe(z.boolean()),
  client_id_metadata_document_supported: maybe(z.boolean()),
});

/** A server's authorization server, and the name by which that knows the server. Plain JSON. */
export type Provider = {
  metadata: z.infer<typeof ProviderMetadata>;
  resource: string;
  /** What the server lists as needed for basic use. */
  resourceScopes?: string[];
};

type Fetch = typeof fetch;

/** Looks afresh each time: a stored answer would hide a change of authorization server. */
export async function discoverProvider(
  fetch: Fetch,
  serverUrl: string,
  hints: { resourceMetadataUrl?: string; issuer?: string },
): Promise<Provider> {
  const server = new URL(serverUrl);
  const wellKnown = `${server.origin}/.well-known/oauth-protected-resource`;
  const places = [wellKnown + server.pathname.replace(/\/$/, ''), wellKnown];
  const protectedResource = await firstOf(
    fetch,
    hints.resourceMetadataUrl ? [hints.resourceMetadataUrl] : places,
    ResourceMetadata,
  );
  if (protectedResource) {
    const { resource, authorization_servers: issuers, scopes_supported } = protectedResource;
    if (!checkResourceAllowed({ requestedResource: server, configuredResource: resource })) {
      throw oauthError('resource_mismatch', 'The server’s sign-in metadata describes another address. Check the URL.');
    }
    const issuer = issuers.find((each) => hints.issuer && sameIssuer(each, hints.issuer)) ?? issuers[0];
    const metadata = issuer && (await providerMetadata(fetch, issuer));
    if (!metadata) throw oauthError('no_provider', 'The server names no authorization server that publishes metadata.');
    if (!sameIssuer(metadata.issuer, issuer)) throw issuerMismatch();
    return { metadata, resource, resourceScopes: scopes_supported };
  }

  // In 2025-03-26 a server was its own authorization server, with fixed paths if it published none.
  const issuer = hints.issuer ?? server.origin;
  const metadata = (await providerMetadata(fetch, issuer)) ?? fixedEndpoints(server.origin);
  if (new URL(metadata.issuer).origin !== new URL(issuer).origin) throw issuerMismatch();
  return { metadata, resource: (server.origin + server.pathname).replace(/(?<=\/\/[^/]+)\/$/, '') };
}

export function sameIssuer(a: string, b: string): boolean {
  return a.replace(/\/$/, '') === b.replace(/\/$/, '');
}

function providerMetadata(fetch: Fetch, issuer: string): Promise<Provider['metadata'] | null> {
  const places = buildDiscoveryUrls(issuer).map(({ url }) => url.href);
  return firstOf(fetch, places, ProviderMetadata);
}

async function firstOf<T>(fetch: Fetch, places: string[], schema: z.ZodType<T>): Promise<T | null> {
  for (const place of new Set(places)) {
    const { status, ok, body } = await askJson(fetch, place);
    if (status >= 500 || status === 429) throw providerUnavailable(status);
    const document = ok && schema.safeParse(body).data;
    if (document) return document;
  }
  return null;
}

function fixedEndpoints(origin: string): Provider['metadata'] {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    code_challenge_methods_supported: ['S256'],
  };
}

function issuerMismatch(): Error {
  const message = 'The authorization server’s metadata names another issuer, so it was not used.';
  return oauthError('issuer_mismatch', `${message} Tell whoever runs the server.`);
}
