export const SHOW_CALL = 'gatehouse:show-call';

/** Scrolls the transcript to a call, and opens it. */
export const showCall = (id: string): void => void dispatchEvent(new CustomEvent(SHOW_CALL, { detail: id }));
