import { allowanceFor, type Target } from './addresses';

type EgressCode = 'egress_refused' | 'invalid_url' | 'too_many_redirects' | 'too_large';

/** Recognised by its code: `instanceof` fails across Next's copies of a module. */
export class EgressError extends Error {
  constructor(
    readonly code: EgressCode,
    message: string,
    readonly host?: string,
  ) {
    super(message);
  }
}

export function refusal(target: Target): EgressError {
  const host = allowanceFor(target);
  const why = target.secure ? 'is a private or local address' : 'uses plain HTTP';
  const next = target.secure ? 'The operator can allow it' : 'Use https, or the operator can allow it';
  return new EgressError(
    'egress_refused',
    `${host} ${why}, which Gatehouse refuses by default. ${next} in the console or in GATEHOUSE_EGRESS_ALLOW.`,
    host,
  );
}

export function tooLarge(maxBytes: number): EgressError {
  const size = maxBytes >= 2 ** 20 ? `${Math.round(maxBytes / 2 ** 20)} MiB` : `${maxBytes} bytes`;
  return new EgressError('too_large', `The reply is larger than the limit of ${size}. Ask for less at a time.`);
}
