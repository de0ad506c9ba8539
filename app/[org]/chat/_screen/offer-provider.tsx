import { type ReactNode, useMemo } from 'react';
import { OfferContext, useModels, useServers } from '../_state/use-offer';

export function OfferProvider({ model, children }: { model: string | null; children: ReactNode }): ReactNode {
  const servers = useServers(model).data?.items;
  const models = useModels().data?.items;
  return <OfferContext value={useMemo(() => ({ servers, models }), [servers, models])}>{children}</OfferContext>;
}
