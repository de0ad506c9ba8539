import type { CallResult } from '@/lib/client/requests';
import type { ModelEntry } from '@/lib/host/models/load';
import { estimateTokens, tokensPerImage } from '@/lib/models/tokens';
import { clip, wellFormed } from '@/lib/platform/clip';
import { stringifyJson } from '@/lib/platform/json';
import { formFor, tokensPerPdfPage } from '../attachments/form';
import type { LoadedFile } from '../attachments/load';
import { notesFor } from '../files/report';
import type { BranchTable } from '../tables/branch-tables';
import { describeTables } from '../tables/describe';
import {
  type AttachmentPart,
  type HistoryCall,
  type HistoryEntry,
  type HistoryPart,
  isOnDemand,
  type Opening,
} from './history';
import { pageAskedFor } from './host-tools';
import { FIRST_LINES, isLeftToQueries, LONGEST_PAGE, page, pageLength } from './page';
import { carriesResultImages, readableResult } from './result-text';

/** What a model is given for one part of the history: text, and the images or the PDF that go with it. */
export type Reading = { text: string; media: { data: string; mediaType: string }[]; cut: boolean; tokens: number };

/** Where a part stands: in a person's message or not, with how many results and files, and whether its media may go. */
type Position = { attached: boolean; among: number; media: boolean };

/** The page of a result that a call stands for: its own first one, or the one that `read_result` asked for. */
type Wanted = { call: HistoryCall; offset: number; position: Position };

export function openingOf(result: CallResult): Opening {
  const { text, images } = readableResult(result, true);
  const textOnly = images.length > 0 ? readableResult(result, false).text : text;
  return { text: textOnly.slice(0, LONGEST_PAGE), length: textOnly.length, hasImages: images.length > 0 };
}

// The later pages and the images of large results, for as long as their turn lasts. Each step sends them again.
const loadedPages = new WeakMap<Opening, Map<string, Reading>>();

/**
 * Turns the parts of one branch into what one model can read, each at most once. A `wary` reader leaves out every
 * image and PDF but those of the person's latest message, for when the provider has refused one of them.
 */
export class Reader {
  private readonly readings = new Map<HistoryPart, Reading>();
  private readonly sizes = new Map<HistoryEntry, number>();
  private readonly latest: string | undefined;

  constructor(
    private readonly model: ModelEntry,
    private readonly history: readonly HistoryEntry[],
    private readonly files: Map<string, LoadedFile>,
    readonly tables: readonly BranchTable[],
    readonly wary = false,
  ) {
    this.latest = history.findLast(({ role }) => role === 'user')?.id;
  }

  /** Fetches what the entry needs of large results beyond their openings. Call it before reading the entry. */
  async load(entry: HistoryEntry): Promise<void> {
    const position = this.positionIn(entry);
    for (const part of entry.parts) {
      const wanted = part.type === 'call' && !this.readings.has(part) && this.wantedBy(part, position);
      if (!wanted || !('call' in wanted) || !wanted.call.large) continue;
      const { opening, loadWhole } = wanted.call.large;
      const length = pageLength(this.model.contextTokens, wanted.position);
      const inOpening = Math.min(wanted.offset + length, opening.length) <= opening.text.length;
      if (inOpening && !(opening.hasImages && wanted.position.media)) continue;

      const pages = loadedPages.get(opening) ?? new Map<string, Reading>();
      const key = [wanted.offset, length, wanted.position.media].join();
      // A copy, since a slice would keep the whole text in memory.
      const found =
        pages.get(key) ??
        structuredClone(
          this.result({ ...wanted, call: { ...wanted.call, large: undefined, result: await loadWhole() } }),
        );
      loadedPages.set(opening, pages.set(key, found));
      this.readings.set(part, withEdit(part, found));
    }
  }

  read(part: HistoryPart, entry: HistoryEntry): Reading {
    let found = this.readings.get(part);
    if (!found) {
      if (part.type === 'attachment')
        found = isOnDemand(part) ? this.unread(part) : this.file(part, 0, this.positionIn(entry));
      else if (part.type === 'call') found = withEdit(part, this.call(part, this.positionIn(entry)));
      else found = reading(wellFormed(part.text));
      this.readings.set(part, found);
    }
    return found;
  }

  tokensOf(entry: HistoryEntry): number {
    let size = this.sizes.get(entry);
    if (size === undefined) {
      const asked = (part: HistoryPart): number =>
        part.type === 'call' ? 20 + estimateTokens(JSON.stringify(part.arguments)) : 0;
      size = entry.parts.reduce((sum, part) => sum + this.read(part, entry).tokens + asked(part), 4);
      this.sizes.set(entry, size);
    }
    return size;
  }

  private positionIn({ id, role, parts }: HistoryEntry): Position {
    const among = parts.filter(
      (part) => part.type === 'call' || (part.type === 'attachment' && !isOnDemand(part)),
    ).length;
    return { attached: role === 'user', among, media: !this.wary || id === this.latest };
  }

  private wantedBy(
    call: HistoryCall,
    position: Position,
  ): Wanted | { file: AttachmentPart; offset: number; position: Position } {
    const more =
      call.kind === 'host' &&
      call.tool === 'read_result' &&
      !call.result.isError &&
      pageAskedFor(call.arguments, this.history);
    if (more) {
      const from = { offset: more.offset, position: { ...position, media: false } };
      return more.part.type === 'attachment' ? { ...from, file: more.part } : { ...from, call: more.part };
    }
    const carried = position.attached || carriesResultImages(this.model);
    return { call, offset: 0, position: { ...position, media: position.media && this.model.images && carried } };
  }

  private call(call: HistoryCall, position: Position): Reading {
    const wanted = this.wantedBy(call, position);
    return 'file' in wanted ? this.file(wanted.file, wanted.offset, wanted.position) : this.result(wanted);
  }

  private result({ call: { id, kind, result, large }, offset, position }: Wanted): Reading {
    const { text, images } = large
      ? { text: large.opening.text, images: [] }
      : readableResult(kind === 'host' ? { content: result.content } : result, position.media);
    const paged = { length: large?.opening.length ?? text.length, slice: text.slice.bind(text) };
    const length = pageLength(this.model.contextTokens, position);
    const cut = paged.length > length;
    return reading(lines(page(paged, id, offset, length), offset === 0 && this.tablesOf(id, length, cut)), {
      media: images,
      cut,
      tokens: images.length * tokensPerImage,
    });
  }

  private file({ id, name }: AttachmentPart, offset: number, { among, media }: Position): Reading {
    const file = this.files.get(id);
    const label = `Attached file ${JSON.stringify(name)}`;
    if (!file) return reading(`[${label} is no longer stored.]`);
    const form = formFor(file, this.model, among);
    if (form.as === 'nothing') return reading(`[${label} is left out: ${form.why}.]`);
    if (form.as === 'file' && media) {
      const tokens = file.pages ? file.pages * tokensPerPdfPage : tokensPerImage;
      return reading(`[${label}]`, { media: [{ data: file.data, mediaType: file.mediaType }], tokens });
    }
    if (form.as === 'file' && !file.hasText)
      return reading(`[${label} is left out here. The person can attach it again.]`);
    const length = pageLength(this.model.contextTokens, { attached: true, among });
    const shown = offset === 0 && isLeftToQueries(file.report) ? Math.min(FIRST_LINES, length) : length;
    const about = offset === 0 ? [...notesFor(file.report), this.tablesOf(id, length, true)] : [];
    return reading(lines(`[${label}]`, page(file.text, id, offset, shown), ...about, '[End of the attachment]'), {
      cut: file.text.length > shown,
    });
  }

  /** Of a project's files that are read on demand, only the tables are described, in one page between them. */
  private unread({ id, name }: AttachmentPart): Reading {
    const holders = new Set(this.tables.map(({ holder }) => holder).filter(isOnDemand));
    const tables = this.tablesOf(id, pageLength(this.model.contextTokens) / holders.size, true);
    return reading(tables && lines(`[The project’s file ${JSON.stringify(name)}]`, tables));
  }

  private tablesOf(id: string, room: number, withRows: boolean): string {
    return describeTables(
      this.tables.filter(({ holder }) => holder.id === id),
      room / 2,
      withRows,
    );
  }
}

const lines = (...texts: (string | false)[]): string => texts.filter(Boolean).join('\n');

const LONGEST_EDIT = 20_000;

/** The model's own call stays as it wrote it, so its result says what the person made of it. */
function withEdit(part: HistoryPart, found: Reading): Reading {
  if (part.type !== 'call' || !part.edited) return found;
  const edited = clip(stringifyJson(part.edited), LONGEST_EDIT);
  const note = `[Note from Gatehouse: the person edited this call. Its arguments became ${edited}]\n`;
  return { ...found, text: note + found.text, tokens: found.tokens + estimateTokens(note) };
}

function reading(text: string, { media = [], cut = false, tokens = 0 }: Partial<Reading> = {}): Reading {
  return { text, media, cut, tokens: tokens + estimateTokens(text) };
}
