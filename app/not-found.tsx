import type { ReactNode } from 'react';
import { ButtonLink } from './_components/button';
import { CentredPage } from './_components/page-frame';

export default function NotFound(): ReactNode {
  return (
    <CentredPage title="Page not found" description="The address may be mistyped, or the page may have been removed.">
      <ButtonLink href="/" variant="primary">
        Go to the start
      </ButtonLink>
    </CentredPage>
  );
}
