import { limits } from '../limits';
import { tooLarge } from './refusal';

type NetworkProblem = {
  code: string;
  message: string;
  /** For `egress_refused`: the entry that would allow it. */
  host?: string;
  /** True only when no connection was made, so the request cannot have arrived. */
  unsent: boolean;
};

type Cause = { code?: unknown; name?: string; message?: string; host?: string; syscall?: string };

const UNTRUSTED_ISSUER = /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/;

/** A failure of a guarded request in plain words. It never quotes anything that the other side wrote. */
export function explainNetworkError(error: unknown, url: string | URL): NetworkProblem {
  const host = URL.parse(url)?.host ?? 'The address';
  for (const cause of causesOf(error)) {
    const problem = explain(cause, host);
    if (problem) return problem;
  }
  return { code: 'connection_lost', message: `The connection to ${host} broke before it had answered.`, unsent: false };
}

function causesOf(error: unknown, depth = 0): Cause[] {
  if (typeof error !== 'object' || error === null || depth > 5) return [];
  const { cause, errors } = error as { cause?: unknown; errors?: unknown };
  const inner = Array.isArray(errors) ? errors : [cause];
  return [...inner.flatMap((each) => causesOf(each, depth + 1)), error];
}

function explain(cause: Cause, host: string): NetworkProblem | null {
  const code = String(cause.code);
  const own = cause.message ?? '';
  const unsent = (name: string, message: string): NetworkProblem => ({ code: name, message, unsent: true });
  const sent = (name: string, message: string): NetworkProblem => ({ code: name, message, unsent: false });

  if (code === 'egress_refused') return { ...unsent(code, own), host: cause.host };
  if (code === 'invalid_url') return unsent(code, own);
  if (code === 'too_large' || code === 'too_many_redirects') return sent(code, own);
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return sent('too_large', tooLarge(limits().resultBytes).message);
  if (cause.syscall === 'getaddrinfo') {
    return unsent('dns', `The name ${host} was not found in DNS. Check the spelling of the address.`);
  }
  if (code === 'ECONNREFUSED') {
    return unsent('connection_refused', `${host} refused the connection. Check the port, and that it is running.`);
  }
  if (code === 'UND_ERR_CONNECT_TIMEOUT' || cause.syscall === 'connect') {
    return unsent('unreachable', `${host} could not be reached. Check the address and any firewall in between.`);
  }
  if (own === 'bad port') return unsent('invalid_url', `The port of ${host} is reserved for another protocol.`);
  if (/^Proxy (response|Authentication)/.test(own)) {
    return unsent('proxy', `The proxy refused to connect to ${host}. Check its rules, or list the host in NO_PROXY.`);
  }
  if (UNTRUSTED_ISSUER.test(code)) {
    return unsent(
      'tls',
      `The certificate of ${host} is from an authority that Gatehouse does not trust. ` +
        'For a private CA, the operator sets NODE_EXTRA_CA_CERTS to its certificate file.',
    );
  }
  if (code === 'CERT_HAS_EXPIRED') return unsent('tls', `The certificate of ${host} has expired. It must be renewed.`);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return unsent('tls', `The certificate of ${host} is for another name. Use the name that it was issued for.`);
  }
  if (/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)/.test(code)) {
    return unsent('tls', `${host} does not speak TLS on this port. Check whether the address should start with http.`);
  }
  if (/^(CERT_|ERR_SSL_|ERR_TLS_)/.test(code)) {
    return sent('tls', `The secure connection to ${host} failed (${code}). Check its TLS set-up.`);
  }
  if (cause.name === 'TimeoutError' || /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) {
    return sent('timeout', `${host} did not answer in time. Try again later.`);
  }
  return null;
}
