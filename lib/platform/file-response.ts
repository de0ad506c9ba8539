export type ServedFile = {
  name: string;
  mediaType: string;
  /** Shown in place, and not saved. Only for types that a browser cannot run. */
  inline: boolean;
  body: Buffer | ReadableStream<Uint8Array>;
};

/** Serves a file whose name and content anyone may have written, in such a way that it can never act as a page. */
export function fileResponse({ name, mediaType, inline, body }: ServedFile): Response {
  const safeName = name.slice(-200).replace(/[\p{Cc}\p{Cs}\p{Cf}/\\]/gu, '_');
  const encoded = encodeURIComponent(safeName).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return new Response(body as BodyInit, {
    headers: {
      'content-type': mediaType,
      'content-disposition': `${inline ? 'inline' : 'attachment'}; filename*=UTF-8''${encoded}`,
      'content-security-policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    },
  });
}
