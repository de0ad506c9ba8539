import { foreignKey, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { isolated } from './columns';
import { conversations } from './conversations';
import { orgId } from './orgs';

/** What a model is told in place of a message and all its ancestors. Only branches through that message can use it. */
export const summaries = pgTable(
  'summaries',
  { orgId: orgId(), conversationId: uuid().notNull(), messageId: uuid().notNull(), text: text().notNull() },
  (t) => [
    primaryKey({ columns: [t.orgId, t.conversationId, t.messageId] }),
    foreignKey({
      name: 'summaries_conversation',
      columns: [t.orgId, t.conversationId],
      foreignColumns: [conversations.orgId, conversations.id],
    }).onDelete('cascade'),
    isolated(t.orgId),
  ],
);
