import { eachOrg } from '@/db/each-org';
import { migrate } from '@/db/migrate';
import { keys } from '@/db/schema/keys';
import { claimSecretCheck, replaceSecretCheck } from '@/db/secret-check';
import { vouchForFormerKeys } from '@/lib/host/audit/chain/former-keys';
import { record } from '@/lib/host/audit/record';
import { forgetSecrets as forgetCredentials } from '@/lib/host/credentials/forget-secrets';
import { forgetSecrets as forgetWebhookSecrets } from '@/lib/host/delivery/forget-secrets';
import { forgetSecrets as forgetModelKeys } from '@/lib/host/models/forget-secrets';
import { openUsedDatabase } from '@/lib/host/open-database';
import { forgetSecrets as forgetServerSecrets } from '@/lib/host/servers/forget-secrets';
import { forgetSecrets as forgetSignInSecrets } from '@/lib/host/sign-in/forget-secrets';
import { conflict } from '@/lib/platform/errors';
import { secretFile } from '@/lib/platform/secret';
import { secretCheck } from './check-secret';
import { createKeys } from './keys';

/** Every area that stores what `encrypt` made. */
const FORGETTERS = [forgetWebhookSecrets, forgetCredentials, forgetModelKeys, forgetServerSecrets, forgetSignInSecrets];

/** Starts again from the present secret: new keys for every organisation, and none of what the old ones encrypted. */
export async function replaceLostSecret(): Promise<void> {
  secretFile();
  const database = await openUsedDatabase();
  await migrate(database);
  await database.transaction(async (run) => {
    if ((await claimSecretCheck(run, secretCheck())) === secretCheck()) {
      throw conflict(
        'secret_not_lost',
        'This is the right secret, so nothing was dropped. To change it, leave out --lost.',
      );
    }
    await replaceSecretCheck(run, secretCheck());
    await eachOrg(run, async (tx) => {
      await tx.delete(keys);
      await createKeys(tx);
      await vouchForFormerKeys(tx);
      for (const forget of FORGETTERS) await forget(tx);
      await record(tx, { type: 'secret.replaced', actor: null });
    });
  });
}
