import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { toast } from '@/app/_components/toast';

/** Enter sends messages, so a stray one must never approve. Nor may a double click reach the card that comes next. */
export function ApproveButton({
  onApprove,
  ...props
}: ComponentProps<typeof Button> & { onApprove: () => unknown }): ReactNode {
  return (
    <Button
      {...props}
      aria-keyshortcuts="Space"
      onClick={(event) => event.detail <= 1 && onApprove()}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        toast('Enter never approves. Press Space instead.', 'neutral');
      }}
    />
  );
}
