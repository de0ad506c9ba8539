import { formFor, tokensPerPdfPage } from '@/lib/host/attachments/form';
import type { LoadedFile } from '@/lib/host/attachments/load';
import type { ModelEntry } from '@/lib/host/models/load';
import { estimateTokens, tokensPerImage, wellFormed } from '@/lib/models/text';
import type { AttachmentPart, HistoryCall, HistoryEntry, HistoryPart } from './history';
import { pageAskedFor } from './host-tools';
import { filePageLength, page, pageLength } from './page';
import { readableResult } from './result-text';

/** What a model is given for one part of the history: text, and the images or the PDF that go with it. */
export type Reading = { text: string; media: { data: string; mediaType: string }[]; cut: boolean; tokens: number };

/** Turns the parts of one branch into what one model can read, each at most once. */
export class Reader {
  private readonly readings = new Map<HistoryPart, Reading>();

  constructor(
    private readonly model: ModelEntry,
    private readonly history: readonly HistoryEntry[],
    private readonly files: Map<string, LoadedFile>,
  ) {}

  read(part: HistoryPart, role: HistoryEntry['role']): Reading {
    let found = this.readings.get(part);
    if (!found) {
      if (part.type === 'attachment') found = this.file(part, 0);
      else if (part.type === 'call') found = this.call(part, role);
      else found = reading(wellFormed(part.text));
      this.readings.set(part, found);
    }
    return found;
  }

  tokensOf({ parts, role }: HistoryEntry): number {
    const asked = (part: HistoryPart): number =>
      part.type === 'call' ? 20 + estimateTokens(JSON.stringify(part.arguments)) : 0;
    return parts.reduce((sum, part) => sum + this.read(part, role).tokens + asked(part), 4);
  }

  private call(call: HistoryCall, role: HistoryEntry['role']): Reading {
    const more =
      call.kind === 'host' &&
      call.tool === 'read_result' &&
      !call.result.isError &&
      pageAskedFor(call.arguments, this.history);
    if (more)
      return more.part.type === 'attachment'
        ? this.file(more.part, more.offset)
        : this.result(more.part, more.offset, false, role);
    // A compatible server takes only text in a tool's result, and would be sent an image as base64.
    return this.result(
      call,
      0,
      this.model.images && (role === 'user' || this.model.provider !== 'openai-compatible'),
      role,
    );
  }

  private result(
    { id, kind, result }: HistoryCall,
    offset: number,
    takesImages: boolean,
    role: HistoryEntry['role'],
  ): Reading {
    const { text, images } = readableResult(kind === 'host' ? { content: result.content } : result, takesImages);
    const length = (role === 'user' ? filePageLength : pageLength)(this.model.contextTokens);
    return reading(page(text, id, offset, length), {
      media: images,
      cut: text.length > length,
      tokens: images.length * tokensPerImage,
    });
  }

  private file({ id, name }: AttachmentPart, offset: number): Reading {
    const file = this.files.get(id);
    const label = `Attached file ${JSON.stringify(name)}`;
    if (!file) return reading(`[${label} is no longer stored.]`);
    const form = formFor(file, this.model);
    if (form.as === 'nothing') return reading(`[${label} is left out: ${form.why}.]`);
    if (form.as === 'file' && offset === 0) {
      const tokens = file.pages ? file.pages * tokensPerPdfPage : tokensPerImage;
      return reading(`[${label}]`, { media: [{ data: file.data, mediaType: file.mediaType }], tokens });
    }
    const length = filePageLength(this.model.contextTokens);
    return reading(`[${label}]\n${page(file.text, id, offset, length)}\n[End of the attachment]`, {
      cut: file.text.length > length,
    });
  }
}

function reading(text: string, { media = [], cut = false, tokens = 0 }: Partial<Reading> = {}): Reading {
  return { text, media, cut, tokens: tokens + estimateTokens(text) };
}
