import { asProblem } from './api';
import { readDraft, writeDraft } from './drafts';

type Unanswered<Assumed> = { content: string; key: string; assumed?: Assumed };

/** With no answer, or a proxy's or a failing replica's, the request may have been carried out. */
export function mayHaveArrived(error: unknown): boolean {
  const { status } = asProblem(error);
  return status === 0 || status >= 500;
}

// `randomUUID` is missing over plain HTTP.
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The next request under this name is a new one, whatever it holds. */
export const forgetUnanswered = (name: string): void => writeDraft(`unanswered:${name}`, null);

/**
 * Gives `send` an `Idempotency-Key`. If it may have arrived unanswered, sending the same content under the same name
 * uses the same key, after a reload too, and `isRepeat` is true. A repeat is given what the first try `assumed`.
 */
export async function sendOnce<T, Assumed = never>(
  name: string,
  content: unknown,
  send: (headers: Record<string, string>, isRepeat: boolean, assumed?: Assumed) => Promise<T>,
  assumed?: Assumed,
): Promise<T> {
  const earlier = readDraft<Unanswered<Assumed>>(`unanswered:${name}`);
  const isRepeat = earlier?.content === JSON.stringify(content);
  const attempt = isRepeat ? earlier : { content: JSON.stringify(content), key: newKey(), assumed };
  writeDraft(`unanswered:${name}`, attempt);
  try {
    const answer = await send({ 'idempotency-key': attempt.key }, isRepeat, attempt.assumed);
    forgetUnanswered(name);
    return answer;
  } catch (error) {
    // A repeat that is refused, such as for a lapsed session, says nothing of what became of the first.
    const isOpen = mayHaveArrived(error) || (isRepeat && asProblem(error).status !== 404);
    if (!isOpen) forgetUnanswered(name);
    throw error;
  }
}
