import { shared } from './shared';

type Service = { start: () => Promise<string>; address?: Promise<string> };

const services = shared('local-services', () => new Map<string, Service>());

/**
 * Gives a stable name to a listener inside this process, whose port differs with each start and each replica.
 * `domain` belongs under `.invalid`, which DNS never resolves. `start` runs on first use and answers with a base URL.
 */
export function registerLocalService(domain: string, start: () => Promise<string>): void {
  if (!services.has(domain)) services.set(domain, { start });
}

/** Where `url` is served in this process, as `<base>/<first label>/<path>`, or null if it names no local service. */
export async function localAddress(url: URL): Promise<URL | null> {
  const [label, ...rest] = url.hostname.split('.');
  const service = services.get(rest.join('.'));
  if (!service) return null;
  service.address ??= service.start();
  return new URL(`${await service.address}/${label}${url.pathname}${url.search}`);
}
