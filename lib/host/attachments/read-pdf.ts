import { setImmediate as breathe } from 'node:timers/promises';
import { invalid } from '@/lib/platform/errors';

const patienceMs = 20_000;

/** A PDF's text, page by page with a pause between, so that a long document does not hold up other requests. */
export async function readPdf(content: Buffer, name: string): Promise<{ pages: number; pdfText: string | null }> {
  const { getDocumentProxy } = await import('unpdf');
  const unreadable = (error: Error): never => {
    const why =
      error.name === 'PasswordException'
        ? 'is protected by a password. Attach a copy without one'
        : 'is not a readable PDF. Save it again and attach that';
    throw invalid('unreadable_file', `“${name}” ${why}.`);
  };
  const pdf = await getDocumentProxy(new Uint8Array(content), { verbosity: 0 }).catch(unreadable);
  const deadline = Date.now() + patienceMs;
  const pages: string[] = [];
  try {
    for (let number = 1; number <= pdf.numPages; number += 1) {
      if (Date.now() > deadline) {
        throw invalid(
          'unreadable_file',
          `Reading “${name}” passed the limit of ${patienceMs / 1000} seconds. Attach fewer pages at a time.`,
        );
      }
      const { items } = await pdf
        .getPage(number)
        .then((page) => page.getTextContent())
        .catch(unreadable);
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      if (text.trim()) pages.push(`[Page ${number}]\n${text.replaceAll('\0', '')}`);
      await breathe();
    }
    return { pages: pdf.numPages, pdfText: pages.join('\n\n') || null };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
