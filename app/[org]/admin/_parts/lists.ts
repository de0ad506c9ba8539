import { nameSomeOf } from '@/lib/platform/words';

const MOST_NAMED = 5;

export const nameAFew = (names: string[]): string => nameSomeOf(names.slice(0, MOST_NAMED), names.length);

/** The items that a person typed or pasted, with spaces, commas or semicolons between. */
export const splitTyped = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
