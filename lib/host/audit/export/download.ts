/** A file that is produced as it is read. */
export type Download = { name: string; mediaType: string; chunks: AsyncIterable<string> | string[] };

export function fileName(orgSlug: string, what: string, extension: string): string {
  return `${orgSlug}-${what}-${new Date().toISOString().slice(0, 10)}.${extension}`;
}
