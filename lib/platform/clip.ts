/// <reference lib="es2024.string" />

/** Providers refuse a request that holds half a surrogate pair, which a cut or a server can leave. */
export const wellFormed = (text: string): string => text.toWellFormed();

export function clip(text: string, longest: number): string {
  return wellFormed(text.length > longest ? `${text.slice(0, longest - 1)}…` : text);
}
