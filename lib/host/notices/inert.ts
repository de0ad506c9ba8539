import { clip } from '@/lib/platform/clip';

/**
 * Somebody's words, as one line that no mail or chat program makes a link of. A scanner or a preview would open the
 * link by itself, and so send what a waiting call has not been allowed to.
 */
export function inert(text: string, longest = 200): string {
  return clip(text, longest)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .replace(/:(?=[/\\])/g, '[:]')
    .replace(/(?<=[\p{L}\p{M}\p{N}_-])[.。．｡](?=\p{L})|(?<=\d\.\d{1,3})\.(?=\d)/gu, '[.]')
    .trim();
}

/** The same for a name, whose dots are left if it could not be an address with a path, as in `issues.create`. */
export function inertName(name: string): string {
  return /^[\p{L}\p{N} _.-]{1,200}$/u.test(name) ? name : inert(name);
}
