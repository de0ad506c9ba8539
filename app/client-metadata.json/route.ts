import { clientMetadata } from '@/lib/client/oauth/register';
import { callbackUrl, clientMetadataUrl } from '@/lib/host/credentials/addresses';

// The deployment's address is not known when it is built.
export const dynamic = 'force-dynamic';

/** Gatehouse's OAuth client ID metadata document. */
export function GET(): Response {
  return Response.json(
    { client_id: clientMetadataUrl(), ...clientMetadata(callbackUrl()) },
    { headers: { 'cache-control': 'public, max-age=3600' } },
  );
}
