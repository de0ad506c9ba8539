'use client';

import type { ReactNode } from 'react';
import { Button } from './_components/button';
import { CentredPage } from './_components/page-frame';

export default function ErrorPage(): ReactNode {
  return (
    <CentredPage title="This page could not be shown" description="Reload it. If that fails too, tell your admin.">
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </CentredPage>
  );
}
