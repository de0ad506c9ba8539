import { problem } from './errors';

/** Read leniently, a letter in another encoding would become U+FFFD, and a rule that names it would never match. */
export function utf8Text(bytes: Uint8Array, what: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw problem(400, 'invalid_encoding', `${what} is not UTF-8 text. Save it as UTF-8.`);
  }
}
