import type { ReactNode } from 'react';
import { ModelAccess } from './_access/model-access';
import { ServerAccess } from './_access/server-access';

export default function AccessPage(): ReactNode {
  return (
    <>
      <ServerAccess />
      <ModelAccess />
    </>
  );
}
