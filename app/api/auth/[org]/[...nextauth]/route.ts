import { handleAuth } from '../../_lib/handle';

export const dynamic = 'force-dynamic';

export { handleAuth as GET, handleAuth as POST };
