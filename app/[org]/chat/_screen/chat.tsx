'use client';

import type { ReactNode } from 'react';
import { useOpenId } from '../_state/use-conversations';
import { Conversation } from './conversation';
import { NewChat } from './new-chat';

/** Goes by the address and not by the route, so that a first message opens its conversation with no page load. */
export function Chat(): ReactNode {
  const id = useOpenId();
  return <div className="flex h-dvh flex-col">{id ? <Conversation key={id} id={id} /> : <NewChat />}</div>;
}
