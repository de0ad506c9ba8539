import { Download, FileText, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { IconButton } from '@/app/_components/button';
import { Dialog } from '@/app/_components/dialog';
import { Loaded } from '@/app/_components/loaded';
import { apiUrl, withQuery } from '@/app/_lib/api';
import { formatBytes } from '@/app/_lib/format';
import { useApi } from '@/app/_lib/use-api';
import type { Preview } from '@/lib/host/chat/files/preview';
import { plural } from '@/lib/platform/words';
import { OfferContext } from '../_state/use-offer';
import { FilePreview } from './file-preview';

export type FileChipProps = {
  /** Where the file downloads from. */
  href: string;
  name: string;
  size: number;
  /** How many files its message has. */
  among?: number;
  /** A picture is a `thumbnail` in its chip, or is `shown` above it, and then has a chip only if it has a notice. */
  picture?: 'thumbnail' | 'shown';
  onRemove?: () => void;
};

/** A file, with whatever the chosen model will miss of it. It opens to show what that model reads. */
export default function FileChip({ href, name, size, among, picture, onRemove }: FileChipProps): ReactNode {
  const [open, setOpen] = useState(false);
  const path = withQuery(`${href}/preview`, { model: use(OfferContext).model, among });
  const preview = useApi<Preview>(path, { keepPreviousData: true, revalidateOnFocus: false });
  const { notices = [], tables = [] } = preview.data ?? {};
  if (picture === 'shown' && notices.length === 0) return null;
  const rows = tables.reduce((sum, { rowCount }) => sum + rowCount, 0);
  const notes = tables.flatMap((table) => table.notes).length;

  return (
    <div className="flex min-h-8 w-fit max-w-full items-center rounded-lg border bg-surface pe-0.5 text-sm">
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
        className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 self-stretch rounded-[7px] py-1 ps-2.5 pe-1.5 text-start hover:bg-subtle"
      >
        <span className="flex max-w-full items-center gap-2">
          {picture === 'thumbnail' ? (
            <img src={apiUrl(href)} alt="" className="-my-0.5 -ms-1.5 size-6 rounded object-cover" />
          ) : (
            <FileText className="text-muted" />
          )}
          <span className="max-w-64 truncate font-medium">{name}</span>
          <span className="shrink-0 text-xs text-muted">
            {formatBytes(size)}
            {rows > 0 && ` · ${plural(rows, 'row')}`}
          </span>
        </span>
        {[...new Set(notices.map(({ label }) => label))].map((label) => (
          <Badge key={label} tone="warn" icon={TriangleAlert}>
            {label}
          </Badge>
        ))}
        {notes > 0 && <Badge>{plural(notes, 'note')}</Badge>}
      </button>
      {onRemove ? (
        <IconButton label={`Remove ${name}`} icon={X} onClick={onRemove} />
      ) : (
        <a
          href={apiUrl(href)}
          download={name}
          aria-label={`Download ${name}`}
          title="Download"
          className="grid size-7 shrink-0 place-items-center rounded-md text-muted hover:bg-hover hover:text-ink touch:min-w-11"
        >
          <Download />
        </a>
      )}
      <Dialog
        open={open}
        wide
        title={name}
        description="What the model reads of this file"
        onClose={() => setOpen(false)}
      >
        <Loaded query={preview}>{(data) => <FilePreview preview={data} />}</Loaded>
      </Dialog>
    </div>
  );
}
