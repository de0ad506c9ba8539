import type { Effect } from './levels';
import { pointerTo } from './values';

// Suggestions for the review form. The evaluator never reads a definition's annotations or schema.

type Definition = { annotations?: Record<string, unknown>; inputSchema: { properties?: object } };

/** `ticketId` and `ticket_id` are both `ticket id`. */
const spelt = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, ' ').toLowerCase();

const ADDRESS = /(^| )(urls?|uris?|webhook|endpoint|link|href)$/;
const RECIPIENT =
  /^(to|cc|bcc)( address(es)?| emails?)?$|(^| )(recipients?|attendees?|emails?|phone|destination|channel)( |$)/;
const PLACE =
  /^(owner|org|repo|repository|project|bucket|path|folder|table|calendar|ticket|issue|page|document|thread|customer|account)( (id|number|key|name))?$/;

/** What the server's annotations say that the tool does, or null if they say nothing. */
export function claimedEffect(definition: Definition): Effect | null {
  const { readOnlyHint, destructiveHint, openWorldHint } = definition.annotations ?? {};
  if (readOnlyHint === true) {
    const takesAddress = argumentNames(definition).some((name) => ADDRESS.test(spelt(name)));
    return (openWorldHint ?? takesAddress) ? 'fetch' : 'read';
  }
  if (destructiveHint === false) return 'write';
  return destructiveHint === true || readOnlyHint === false ? 'destructive' : null;
}

/** The arguments that seem to say where data goes. A fetch with none, such as a search, goes to its server. */
export function suggestedDestinations(definition: Definition, effect: Effect): string[] | 'fixed' | null {
  if (effect !== 'fetch' && effect !== 'write') return null;
  const kinds = effect === 'fetch' ? [ADDRESS] : [ADDRESS, RECIPIENT, PLACE];
  const names = argumentNames(definition).filter((name) => kinds.some((kind) => kind.test(spelt(name))));
  if (names.length > 0) return names.map(pointerTo);
  return effect === 'fetch' ? 'fixed' : null;
}

export function argumentNames(definition: Definition): string[] {
  return Object.keys(definition.inputSchema.properties ?? {});
}
