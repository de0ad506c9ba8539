import { shared } from './shared';

/** Whether this replica has been told to stop. It goes on answering, but a load balancer should look elsewhere. */
export const lifecycle = shared('lifecycle', () => ({ stopping: false }));
