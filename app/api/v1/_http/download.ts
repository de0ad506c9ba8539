import type { Download } from '@/lib/host/audit/export/download';
import { log } from '@/lib/platform/log';

/** Produces the file only as fast as it is read. A failure breaks the connection, so a part never looks whole. */
export function downloadResponse({ name, mediaType, chunks }: Download): Response {
  const source = chunks[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await source.next().catch((err: unknown) => {
        log.error({ err }, 'download failed');
        throw new Error('The download failed.');
      });
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
    cancel: async () => void (await source.return?.()),
  });
  return new Response(body, { headers: attachmentHeaders(name, mediaType) });
}

export function attachmentHeaders(name: string, mediaType: string): Record<string, string> {
  return {
    'content-type': `${mediaType}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}"`,
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  };
}
