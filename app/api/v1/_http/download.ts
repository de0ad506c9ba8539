import { ReadableStream } from 'node:stream/web';
import type { Download } from '@/lib/host/audit/export/download';
import { fileResponse } from '@/lib/platform/file-response';
import { log } from '@/lib/platform/log';

/** Produces the file only as fast as it is read. A failure breaks the connection, so a part never looks whole. */
export function downloadResponse({ name, mediaType, chunks }: Download): Response {
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of chunks) yield Buffer.from(chunk);
    } catch (err) {
      log.error({ err }, 'download failed');
      throw new Error('The download failed.');
    }
  }
  const body = ReadableStream.from(bytes()) as globalThis.ReadableStream<Uint8Array>;
  return fileResponse({ name, mediaType: `${mediaType}; charset=utf-8`, inline: false, body });
}
