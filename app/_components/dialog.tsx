'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { IconButton } from './button';
import { Form } from './form';

type ModalProps = { onClose: () => void; className: string; labelledBy?: string; label?: string; children: ReactNode };

/** Open for as long as it is mounted. The browser traps focus and gives it back. */
export function Modal({ onClose, className, labelledBy, label, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog
      ?.querySelector<HTMLElement>('form :is(input, textarea, select):enabled:not([type=hidden], [readonly])')
      ?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={labelledBy}
      aria-label={label}
      className={clsx(
        'cursor-auto flex-col text-start text-base font-normal whitespace-normal text-ink shadow-float backdrop:bg-scrim open:flex',
        className,
      )}
      onCancel={(event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
      onMouseDown={(event) => {
        // A stray click on the backdrop must not throw away a half-filled form.
        if (event.target === event.currentTarget && !event.currentTarget.querySelector('form')) onClose();
      }}
    >
      {children}
    </dialog>
  );
}

type DialogProps = {
  open?: boolean;
  title: ReactNode;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children?: ReactNode;
};

function Titled({
  open = true,
  title,
  description,
  onClose,
  className,
  children,
}: DialogProps & { className: string }): ReactNode {
  const id = useId();
  if (!open) return null;
  return (
    <Modal onClose={onClose} labelledBy={id} className={clsx('bg-surface', className)}>
      <div className="flex items-start gap-3 px-5 pt-4 pb-3">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <h2 id={id} className="text-read font-semibold">
            {title}
          </h2>
          {description && <div className="mt-0.5 text-sm text-muted">{description}</div>}
        </div>
        <IconButton label="Close" icon={X} onClick={onClose} className="-me-2" />
      </div>
      <div className="relative min-h-0 flex-auto space-y-4 overflow-y-auto px-5 pt-1 pb-5">{children}</div>
    </Modal>
  );
}

export function Dialog(props: DialogProps): ReactNode {
  const size = props.wide ? 'max-w-3xl' : 'max-w-lg';
  return (
    <Titled {...props} className={`mx-auto mt-[8dvh] max-h-[86dvh] w-[calc(100%-1.5rem)] rounded-xl border ${size}`} />
  );
}

export function SidePanel(props: DialogProps): ReactNode {
  return (
    <Titled
      {...props}
      className={`ms-auto h-dvh max-h-none w-full border-s ${props.wide ? 'max-w-3xl' : 'max-w-xl'}`}
    />
  );
}

type ConfirmProps = DialogProps & {
  confirmLabel: string;
  danger?: boolean;
  onConfirm: (values: Record<string, string>) => unknown;
};

/** Closes once `onConfirm` succeeds, and shows its problem if it fails. It may hold fields. */
export function Confirm({ confirmLabel, danger, onConfirm, children, ...dialog }: ConfirmProps): ReactNode {
  async function confirm(values: Record<string, string>): Promise<void> {
    await onConfirm(values);
    dialog.onClose();
  }
  return (
    <Dialog {...dialog}>
      <Form submitLabel={confirmLabel} danger={danger} onSubmit={confirm} onCancel={dialog.onClose}>
        {children}
      </Form>
    </Dialog>
  );
}
