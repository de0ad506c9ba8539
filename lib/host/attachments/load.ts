import { and, eq, inArray } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { inOrg } from '@/db/in-org';
import { attachments } from '@/db/schema/attachments';
import { shared } from '@/lib/platform/shared';
import { decodeText, kindOf } from './file-kind';
import type { FileFacts } from './form';

/** `data` is base64, and empty for a text file. */
export type LoadedFile = FileFacts & { text: string; data: string };

// A file never changes, and every step of a turn needs it again.
const cache = shared(
  'attachments',
  () =>
    new LRUCache<string, LoadedFile>({
      maxSize: 64 * 2 ** 20,
      sizeCalculation: (file) => file.text.length + file.data.length + 1,
      ttl: 60_000,
      ttlAutopurge: true,
    }),
);

export async function loadFiles(
  orgId: string,
  conversationId: string,
  ids: string[],
): Promise<Map<string, LoadedFile>> {
  const keyOf = (id: string): string => `${orgId}/${conversationId}/${id}`;
  const files = new Map<string, LoadedFile>();
  for (const id of ids) {
    const file = cache.get(keyOf(id));
    if (file) files.set(id, file);
  }
  const missing = ids.filter((id) => !files.has(id));
  if (missing.length === 0) return files;

  const wanted = and(inArray(attachments.id, missing), eq(attachments.conversationId, conversationId));
  for (const { id, mediaType, size, pages, pdfText, content } of await inOrg(orgId, (tx) =>
    tx.select().from(attachments).where(wanted),
  )) {
    const plain = kindOf(mediaType) === 'text';
    const text = plain ? decodeText(content).replaceAll('\r\n', '\n') : (pdfText ?? '');
    const file = { mediaType, size, pages, text, hasText: text !== '', data: plain ? '' : content.toString('base64') };
    files.set(id, file);
    cache.set(keyOf(id), file);
  }
  return files;
}
