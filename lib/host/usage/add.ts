import { sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { thisMonth, today } from './calendar';
import type { Usage } from './usage';

type ModelUsage = {
  memberId: string;
  /** The model's name. */
  model: string;
  usage: Usage;
  /** The server that borrowed the model, if one did. */
  server?: string;
};

export async function addUsage(tx: Tx, { memberId, model, usage, server = '' }: ModelUsage): Promise<void> {
  if (usage.requests === 0) return;
  const daily = sql`
    insert into usage (day, member_id, model, server, requests, input_tokens, cached_tokens, output_tokens, cost)
    values (${today}, ${memberId}, ${model}, ${server}, ${usage.requests}, ${usage.inputTokens},
      ${usage.cacheReadTokens}, ${usage.outputTokens}, ${usage.cost})
    on conflict (org_id, day, member_id, model, server) do update set
      requests = usage.requests + excluded.requests,
      input_tokens = usage.input_tokens + excluded.input_tokens,
      cached_tokens = usage.cached_tokens + excluded.cached_tokens,
      output_tokens = usage.output_tokens + excluded.output_tokens,
      cost = usage.cost + excluded.cost`;
  await tx.execute(
    usage.cost === 0
      ? daily
      : sql`with daily as (${daily} returning member_id)
        insert into spending (month, member_id, cost) select ${thisMonth}, member_id, ${usage.cost}::float8 from daily
        on conflict (org_id, month, member_id) do update set cost = spending.cost + excluded.cost`,
  );
}

export async function addCallUsage(tx: Tx, { memberId, server }: { memberId: string; server: string }): Promise<void> {
  await tx.execute(sql`
    insert into usage (day, member_id, model, server, calls) values (${today}, ${memberId}, '', ${server}, 1)
    on conflict (org_id, day, member_id, model, server) do update set calls = usage.calls + 1`);
}
