import { createHash } from 'node:crypto';

/** A short, stable stand-in for a value, in characters that every provider takes in a name or an id. */
export function digest(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
