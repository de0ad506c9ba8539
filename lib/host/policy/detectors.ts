import { allOf } from '@/lib/platform/words';
import type { DetectorEntry } from './document';

export const BUILT_IN = ['secrets', 'cards', 'ibans'] as const;
export const PLACES = ['messages', 'files', 'results', 'arguments'] as const;
/** From the mildest. */
export const ACTIONS = ['warn', 'redact', 'block'] as const;

export type Place = (typeof PLACES)[number];
export type Action = (typeof ACTIONS)[number];
export type Find = (typeof BUILT_IN)[number] | { name: string; matches: string };

/** A built-in's own word, or the name of an admin's pattern. */
export const kindOf = (find: Find): string => (typeof find === 'string' ? find : find.name);

const KIND_WORDS = new Map(Object.entries({ secrets: 'a secret', cards: 'a card number', ibans: 'an IBAN' }));

export const kindInWords = (kind: string): string => KIND_WORDS.get(kind) ?? `“${kind}”`;

export const kindsInWords = (kinds: string[]): string => allOf(new Set(kinds.map(kindInWords)));

/** What stands in the place of redacted text. */
export const markFor = (kind: string): string => `[redacted: ${KIND_WORDS.get(kind)?.replace(/^an? /, '') ?? kind}]`;

const at = (place: Place, detectors: DetectorEntry[] = []): DetectorEntry[] =>
  detectors.filter((detector) => (detector.in ?? PLACES).includes(place));

/** All that is looked for in a place, observed or enforced. */
export function findsIn(place: Place, detectors: DetectorEntry[] | undefined): Find[] {
  const finds = at(place, detectors).flatMap(({ find }) => find);
  return [...new Map(finds.map((find) => [JSON.stringify(find), find])).values()];
}

/** The strictest that any of these detectors does about this kind, or null if none looks for it there. */
export function actionOn(kind: string, place: Place, detectors: DetectorEntry[] | undefined): Action | null {
  const own = at(place, detectors).filter(({ find }) => find.map(kindOf).includes(kind));
  return ACTIONS.findLast((action) => own.some((detector) => detector.then === action)) ?? null;
}

const VERBS: Record<Action, string> = { warn: 'Warn of', redact: 'Redact', block: 'Block' };

export function detectorSentence({ find, in: places = [...PLACES], then: action }: DetectorEntry): string {
  const names = { secrets: 'secrets', cards: 'card numbers', ibans: 'IBANs' };
  return `${VERBS[action]} ${allOf(find.map((each) => (typeof each === 'string' ? names[each] : `“${each.name}”`)))} in ${allOf(places)}.`;
}
