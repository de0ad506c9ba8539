import { open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { invalid, isProblem, unavailable } from '@/lib/platform/errors';
import { type RemoteOptions, remoteApi } from '../remote';

export type ExportOptions = RemoteOptions & { output?: string; from?: string; to?: string; payloads: boolean };

export async function exportAudit(file: string | undefined, options: ExportOptions): Promise<void> {
  const { from = '', to = '', payloads } = options;
  const query = new URLSearchParams({ from, to, payloads: String(payloads) });
  const download = async (destination: NodeJS.WritableStream): Promise<void> => {
    const { body } = await remoteApi(options).request(`audit/export?${query}`);
    await pipeline(body as unknown as AsyncIterable<Uint8Array>, destination).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE')
        throw unavailable('export_cut', `The export was cut short (${error.message}). Run it again.`);
    });
  };
  if (file === undefined || file === '-') return download(process.stdout);

  // Written beside its place and then moved, so that a failure leaves an earlier export as it was.
  const partial = `${file}.${process.pid}.partial`;
  try {
    const handle = await open(partial, 'wx', 0o600);
    await download(handle.createWriteStream()).finally(() => handle.close());
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    if (isProblem(error)) throw error;
    throw invalid(
      'cannot_write',
      `Cannot write ${file} (${(error as NodeJS.ErrnoException).code}). Give a file in a folder that exists.`,
    );
  }
  console.error(`Wrote ${file}. Check it with: gatehouse audit verify ${file}`);
}
