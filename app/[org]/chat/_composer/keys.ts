import type { KeyboardEvent } from 'react';

/** Safari ends a composition before the key that ended it arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent): boolean => event.nativeEvent.isComposing || event.keyCode === 229;

/** A touch keyboard has no Shift+Enter, so there Enter breaks the line and the button sends. */
export function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !matchMedia('(pointer: coarse)').matches;
}
