import { and, eq } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { attachments } from '@/db/schema/attachments';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { parseId } from '@/lib/host/paging';
import { notFound } from '@/lib/platform/errors';
import { kindOf } from './file-kind';

/** A person's own file. Only a raster image is shown in place, and nothing is served in a way that can run as a page. */
export async function downloadAttachment(actor: Actor, id: string): Promise<Response> {
  authorise(actor, 'chat');
  const { name, mediaType, content } = attachments;
  const own = and(eq(attachments.id, parseId(id, 'attachment')), eq(attachments.memberId, actor.memberId));
  const [file] = await inOrg(actor.orgId, (tx) => tx.select({ name, mediaType, content }).from(attachments).where(own));
  if (!file) throw notFound('attachment');

  const filename = encodeURIComponent(file.name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return new Response(file.content as Buffer<ArrayBuffer>, {
    headers: {
      'content-type': file.mediaType,
      'content-disposition': `${kindOf(file.mediaType) === 'image' ? 'inline' : 'attachment'}; filename*=UTF-8''${filename}`,
      'content-security-policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
      'cache-control': 'no-store',
    },
  });
}
