'use client';

import { type ReactNode, useState } from 'react';
import { Notice } from '@/app/_components/notice';
import { useViewer } from '@/app/_lib/use-viewer';
import { Holds } from './holds';
import { Releases } from './releases';

export default function EvidencePage(): ReactNode {
  // The ids that a new release starts with, while one is being asked for.
  const [asking, setAsking] = useState<string[] | null>(null);
  const { can } = useViewer();
  if (!can('audit:restricted')) return <Notice>Holds and releases are for owners and auditors.</Notice>;
  return (
    <>
      <Holds onAskFor={setAsking} />
      <Releases asking={asking} onAsk={setAsking} />
    </>
  );
}
