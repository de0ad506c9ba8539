CREATE TABLE "groups" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"name" text NOT NULL,
	CONSTRAINT "groups_org_id_name_pk" PRIMARY KEY("org_id","name")
);
--> statement-breakpoint
ALTER TABLE "groups" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "members" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"email" text NOT NULL,
	"name" text,
	"role" text NOT NULL,
	"groups" text[] DEFAULT '{}' NOT NULL,
	"operator" boolean DEFAULT false NOT NULL,
	"budget" double precision,
	"paused_at" timestamp (3) with time zone,
	"deactivated_at" timestamp (3) with time zone,
	"last_sign_in_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "members_org_id_id_pk" PRIMARY KEY("org_id","id"),
	CONSTRAINT "members_orgId_email_unique" UNIQUE("org_id","email")
);
--> statement-breakpoint
ALTER TABLE "members" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "tokens" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"name" text NOT NULL,
	"hash" text NOT NULL,
	"ending" text NOT NULL,
	"scopes" text[] NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	CONSTRAINT "tokens_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "tokens" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "grants" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"conversation_id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"scope" json NOT NULL,
	"policy_revision" integer NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "grants_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "grants" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "pendings" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"conversation_id" uuid NOT NULL,
	"call_id" uuid NOT NULL,
	"ask_id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"group" text,
	"server" text NOT NULL,
	"held" boolean NOT NULL,
	"detail" json NOT NULL,
	"state" text NOT NULL,
	"answer" json,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"closed_at" timestamp (3) with time zone,
	CONSTRAINT "pendings_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "pendings" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "attachments" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"conversation_id" uuid,
	"name" text NOT NULL,
	"media_type" text NOT NULL,
	"size" integer NOT NULL,
	"content" "bytea" NOT NULL,
	"pages" integer,
	"pdf_text" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "attachments_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "attachments" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_checkpoints" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"first_seq" bigint NOT NULL,
	"last_seq" bigint NOT NULL,
	"previous" text NOT NULL,
	"hash" text NOT NULL,
	"sealed_at" timestamp (3) with time zone NOT NULL,
	"erasures" json,
	"signature" text NOT NULL,
	"public_key" text NOT NULL,
	"earliest" timestamp (3) with time zone NOT NULL,
	"latest" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "audit_checkpoints_org_id_last_seq_pk" PRIMARY KEY("org_id","last_seq")
);
--> statement-breakpoint
ALTER TABLE "audit_checkpoints" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_events" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"version" integer DEFAULT 1 NOT NULL,
	"at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"type" text NOT NULL,
	"actor_id" uuid,
	"subject" text,
	"conversation_id" uuid,
	"call_id" uuid,
	"kind" text,
	"server" text,
	"tool" text,
	"decision" text,
	"outcome" text,
	"reasons" text[],
	"policy_revision" integer,
	"sources" text[],
	"offered" text[],
	"cross_server" boolean,
	"restricted" boolean,
	"erases_before" timestamp (3) with time zone,
	"erases_member" uuid,
	"payload_digest" text,
	CONSTRAINT "audit_events_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "audit_events" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_former_keys" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"public_key" text NOT NULL,
	"last_seq" bigint NOT NULL,
	"signature" text NOT NULL,
	CONSTRAINT "audit_former_keys_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "audit_former_keys" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_payloads" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"event_id" uuid NOT NULL,
	"salt" text NOT NULL,
	"size" integer NOT NULL,
	"body" json NOT NULL,
	CONSTRAINT "audit_payloads_org_id_event_id_pk" PRIMARY KEY("org_id","event_id")
);
--> statement-breakpoint
ALTER TABLE "audit_payloads" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_seals" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"seq" bigint NOT NULL,
	"event_id" uuid NOT NULL,
	"hash" text NOT NULL,
	CONSTRAINT "audit_seals_org_id_seq_pk" PRIMARY KEY("org_id","seq"),
	CONSTRAINT "audit_seals_orgId_eventId_unique" UNIQUE("org_id","event_id")
);
--> statement-breakpoint
ALTER TABLE "audit_seals" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_sources" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"event_id" uuid NOT NULL,
	"source" text NOT NULL,
	"server" text,
	"at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "audit_sources_org_id_event_id_source_pk" PRIMARY KEY("org_id","event_id","source")
);
--> statement-breakpoint
ALTER TABLE "audit_sources" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "call_counts" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"grain" text NOT NULL,
	"start" timestamp (3) with time zone NOT NULL,
	"source" text NOT NULL,
	"target" text NOT NULL,
	"allowed" integer NOT NULL,
	"approved" integer NOT NULL,
	"waiting" integer NOT NULL,
	"declined" integer NOT NULL,
	"blocked" integer NOT NULL,
	CONSTRAINT "call_counts_org_id_grain_start_source_target_pk" PRIMARY KEY("org_id","grain","start","source","target")
);
--> statement-breakpoint
ALTER TABLE "call_counts" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "seal_queue" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"event_id" uuid NOT NULL,
	CONSTRAINT "seal_queue_org_id_event_id_pk" PRIMARY KEY("org_id","event_id")
);
--> statement-breakpoint
ALTER TABLE "seal_queue" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "verifications" (
	"org_id" uuid PRIMARY KEY DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"lease_until" timestamp (3) with time zone,
	"finished_at" timestamp (3) with time zone,
	"verdict" json,
	"checkpoint" json
);
--> statement-breakpoint
ALTER TABLE "verifications" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "calls" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"conversation_id" uuid NOT NULL,
	"id" uuid NOT NULL,
	"message_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"model_call_id" text,
	"server" text NOT NULL,
	"tool" text NOT NULL,
	"arguments" json NOT NULL,
	"state" text NOT NULL,
	"ruling" json,
	"approval" json,
	"awaiting" json,
	"continuation" json,
	"rounds" integer NOT NULL,
	"task" json,
	"result" json,
	"source" json,
	"sent_at" timestamp (3) with time zone,
	"finished_at" timestamp (3) with time zone,
	CONSTRAINT "calls_org_id_conversation_id_id_pk" PRIMARY KEY("org_id","conversation_id","id")
);
--> statement-breakpoint
ALTER TABLE "calls" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "conversations" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"title" text,
	"pinned" boolean DEFAULT false NOT NULL,
	"model" text,
	"servers" text[],
	"leaf_id" uuid,
	"version" integer DEFAULT 0 NOT NULL,
	"turn_id" uuid,
	"turn_state" text DEFAULT 'done' NOT NULL,
	"fence" integer DEFAULT 0 NOT NULL,
	"lease_until" timestamp (3) with time zone,
	"wake_at" timestamp (3) with time zone,
	"steps" integer DEFAULT 0 NOT NULL,
	"call_count" integer DEFAULT 0 NOT NULL,
	"recoveries" integer DEFAULT 0 NOT NULL,
	"failure" json,
	"live" json,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "conversations_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "conversations" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "messages" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"conversation_id" uuid NOT NULL,
	"id" uuid NOT NULL,
	"parent_id" uuid,
	"role" text NOT NULL,
	"parts" json NOT NULL,
	"body" text NOT NULL,
	"model" text,
	"origin" json,
	"offered" json NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "messages_org_id_conversation_id_id_pk" PRIMARY KEY("org_id","conversation_id","id")
);
--> statement-breakpoint
ALTER TABLE "messages" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "connections" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"server_id" uuid NOT NULL,
	"secret" text,
	"version" integer DEFAULT 0 NOT NULL,
	"lease_until" timestamp (3) with time zone,
	"challenge" json,
	"summary" json,
	"connected_at" timestamp (3) with time zone,
	CONSTRAINT "connections_org_id_member_id_server_id_pk" PRIMARY KEY("org_id","member_id","server_id")
);
--> statement-breakpoint
ALTER TABLE "connections" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "oauth_attempts" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"state_hash" text NOT NULL,
	"server_id" uuid NOT NULL,
	"secret" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "oauth_attempts_org_id_member_id_state_hash_pk" PRIMARY KEY("org_id","member_id","state_hash")
);
--> statement-breakpoint
ALTER TABLE "oauth_attempts" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "oauth_clients" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"server_id" uuid NOT NULL,
	"configured_id" text NOT NULL,
	"issuer" text NOT NULL,
	"registration" text,
	CONSTRAINT "oauth_clients_org_id_server_id_configured_id_pk" PRIMARY KEY("org_id","server_id","configured_id")
);
--> statement-breakpoint
ALTER TABLE "oauth_clients" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "webhooks" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"name" text NOT NULL,
	"kind" text NOT NULL,
	"origin" text NOT NULL,
	"secrets" text NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"delivered_seq" bigint NOT NULL,
	"delivered_at" timestamp (3) with time zone,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"due_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"lease_id" uuid,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "webhooks_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "webhooks" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "keys" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"purpose" text NOT NULL,
	"wrapped" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "keys_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "keys" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "secret_check" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "assistant_settings" (
	"org_id" uuid PRIMARY KEY DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"instructions" text DEFAULT '' NOT NULL,
	"starters" text[] DEFAULT '{}' NOT NULL,
	"currency" text DEFAULT 'USD' NOT NULL
);
--> statement-breakpoint
ALTER TABLE "assistant_settings" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "models" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"name" text NOT NULL,
	"provider" text NOT NULL,
	"base_url" text NOT NULL,
	"model" text NOT NULL,
	"region" text,
	"secrets" text,
	"context_tokens" integer NOT NULL,
	"max_output_tokens" integer,
	"reasoning" text NOT NULL,
	"images" boolean NOT NULL,
	"pdfs" boolean NOT NULL,
	"prices" json,
	"scripted" boolean NOT NULL,
	"starters" text[] NOT NULL,
	"is_default" boolean NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "models_org_id_name_pk" PRIMARY KEY("org_id","name")
);
--> statement-breakpoint
ALTER TABLE "models" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "orgs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"slug" text NOT NULL,
	"name" text NOT NULL,
	"policy_revision" integer DEFAULT 0 NOT NULL,
	"catalog_version" integer DEFAULT 0 NOT NULL,
	"approval_hours" integer DEFAULT 24 NOT NULL,
	"session_hours" integer DEFAULT 168 NOT NULL,
	"egress_allow" text[] DEFAULT '{}' NOT NULL,
	"monthly_budget" double precision,
	"member_budget" double precision,
	"paused_at" timestamp (3) with time zone,
	"suspended_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "orgs_slug_unique" UNIQUE("slug")
);
--> statement-breakpoint
ALTER TABLE "orgs" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "policy_revisions" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"revision" integer NOT NULL,
	"document" json NOT NULL,
	"text" text NOT NULL,
	"departed" json NOT NULL,
	"author_id" uuid NOT NULL,
	"note" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "policy_revisions_org_id_revision_pk" PRIMARY KEY("org_id","revision")
);
--> statement-breakpoint
ALTER TABLE "policy_revisions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "pending_erasures" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"event_id" uuid NOT NULL,
	CONSTRAINT "pending_erasures_org_id_event_id_pk" PRIMARY KEY("org_id","event_id")
);
--> statement-breakpoint
ALTER TABLE "pending_erasures" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "retention" (
	"org_id" uuid PRIMARY KEY DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"payload_days" integer,
	"conversation_days" integer,
	"due_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"applied_at" timestamp (3) with time zone
);
--> statement-breakpoint
ALTER TABLE "retention" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "definitions" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"server_id" uuid NOT NULL,
	"fingerprint" text NOT NULL,
	"url_version" integer NOT NULL,
	"content" json NOT NULL,
	"pinned" boolean DEFAULT false NOT NULL,
	CONSTRAINT "definitions_org_id_server_id_fingerprint_pk" PRIMARY KEY("org_id","server_id","fingerprint")
);
--> statement-breakpoint
ALTER TABLE "definitions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "servers" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"slug" text NOT NULL,
	"name" text NOT NULL,
	"url" text NOT NULL,
	"url_version" integer DEFAULT 0 NOT NULL,
	"auth" text NOT NULL,
	"stamp" uuid NOT NULL,
	"reviewer_id" uuid NOT NULL,
	"listing" json,
	"last_error" json,
	"failures" integer DEFAULT 0 NOT NULL,
	"checked_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"due_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"paused_at" timestamp (3) with time zone,
	"removed_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "servers_org_id_id_pk" PRIMARY KEY("org_id","id"),
	CONSTRAINT "servers_orgId_slug_unique" UNIQUE("org_id","slug")
);
--> statement-breakpoint
ALTER TABLE "servers" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "variants" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"server_id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"tools" json NOT NULL,
	"checked_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "variants_org_id_server_id_member_id_pk" PRIMARY KEY("org_id","server_id","member_id")
);
--> statement-breakpoint
ALTER TABLE "variants" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "identities" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"issuer" text NOT NULL,
	"subject" text NOT NULL,
	"member_id" uuid NOT NULL,
	CONSTRAINT "identities_org_id_issuer_subject_pk" PRIMARY KEY("org_id","issuer","subject"),
	CONSTRAINT "identities_orgId_memberId_issuer_unique" UNIQUE("org_id","member_id","issuer")
);
--> statement-breakpoint
ALTER TABLE "identities" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "passwords" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"hash" text NOT NULL,
	CONSTRAINT "passwords_org_id_member_id_pk" PRIMARY KEY("org_id","member_id")
);
--> statement-breakpoint
ALTER TABLE "passwords" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "sessions" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"method" text NOT NULL,
	"device" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "sessions_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "sessions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "sign_in_attempts" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"key" text NOT NULL,
	"count" integer NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "sign_in_attempts_org_id_key_pk" PRIMARY KEY("org_id","key")
);
--> statement-breakpoint
ALTER TABLE "sign_in_attempts" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "sign_in_links" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"member_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"kind" text NOT NULL,
	"created_by" uuid,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "sign_in_links_org_id_member_id_pk" PRIMARY KEY("org_id","member_id"),
	CONSTRAINT "sign_in_links_orgId_hash_unique" UNIQUE("org_id","hash")
);
--> statement-breakpoint
ALTER TABLE "sign_in_links" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "sso_providers" (
	"org_id" uuid PRIMARY KEY DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"label" text NOT NULL,
	"issuer" text NOT NULL,
	"client_id" text NOT NULL,
	"client_secret" text,
	"client_auth" text NOT NULL,
	"scopes" text NOT NULL,
	"groups_claim" text NOT NULL,
	"group_mappings" json NOT NULL,
	"create_members" boolean NOT NULL,
	"domains" text[] NOT NULL,
	"trust_email" boolean NOT NULL,
	"mode" text DEFAULT 'off' NOT NULL,
	"last_test" json
);
--> statement-breakpoint
ALTER TABLE "sso_providers" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "summaries" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"conversation_id" uuid NOT NULL,
	"message_id" uuid NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "summaries_org_id_conversation_id_message_id_pk" PRIMARY KEY("org_id","conversation_id","message_id")
);
--> statement-breakpoint
ALTER TABLE "summaries" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "spending" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"month" date NOT NULL,
	"member_id" uuid NOT NULL,
	"cost" double precision NOT NULL,
	CONSTRAINT "spending_org_id_month_member_id_pk" PRIMARY KEY("org_id","month","member_id")
);
--> statement-breakpoint
ALTER TABLE "spending" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "usage" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"day" date NOT NULL,
	"member_id" uuid NOT NULL,
	"model" text NOT NULL,
	"server" text NOT NULL,
	"requests" bigint DEFAULT 0 NOT NULL,
	"calls" bigint DEFAULT 0 NOT NULL,
	"input_tokens" bigint DEFAULT 0 NOT NULL,
	"cached_tokens" bigint DEFAULT 0 NOT NULL,
	"output_tokens" bigint DEFAULT 0 NOT NULL,
	"cost" double precision DEFAULT 0 NOT NULL,
	CONSTRAINT "usage_org_id_day_member_id_model_server_pk" PRIMARY KEY("org_id","day","member_id","model","server")
);
--> statement-breakpoint
ALTER TABLE "usage" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "groups" ADD CONSTRAINT "groups_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_conversation" FOREIGN KEY ("org_id","conversation_id") REFERENCES "public"."conversations"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pendings" ADD CONSTRAINT "pendings_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pendings" ADD CONSTRAINT "pendings_call" FOREIGN KEY ("org_id","conversation_id","call_id") REFERENCES "public"."calls"("org_id","conversation_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attachments" ADD CONSTRAINT "attachments_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attachments" ADD CONSTRAINT "attachments_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attachments" ADD CONSTRAINT "attachments_conversation" FOREIGN KEY ("org_id","conversation_id") REFERENCES "public"."conversations"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_checkpoints" ADD CONSTRAINT "audit_checkpoints_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_events" ADD CONSTRAINT "audit_events_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_former_keys" ADD CONSTRAINT "audit_former_keys_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_payloads" ADD CONSTRAINT "audit_payloads_event_fk" FOREIGN KEY ("org_id","event_id") REFERENCES "public"."audit_events"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_seals" ADD CONSTRAINT "audit_seals_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_sources" ADD CONSTRAINT "audit_sources_event_fk" FOREIGN KEY ("org_id","event_id") REFERENCES "public"."audit_events"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "call_counts" ADD CONSTRAINT "call_counts_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "seal_queue" ADD CONSTRAINT "seal_queue_event_fk" FOREIGN KEY ("org_id","event_id") REFERENCES "public"."audit_events"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "verifications" ADD CONSTRAINT "verifications_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "calls" ADD CONSTRAINT "calls_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "calls" ADD CONSTRAINT "calls_conversation" FOREIGN KEY ("org_id","conversation_id") REFERENCES "public"."conversations"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "messages" ADD CONSTRAINT "messages_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "messages" ADD CONSTRAINT "messages_conversation" FOREIGN KEY ("org_id","conversation_id") REFERENCES "public"."conversations"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "connections" ADD CONSTRAINT "connections_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "connections" ADD CONSTRAINT "connections_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "connections" ADD CONSTRAINT "connections_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "oauth_attempts" ADD CONSTRAINT "oauth_attempts_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "oauth_attempts" ADD CONSTRAINT "oauth_attempts_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "oauth_attempts" ADD CONSTRAINT "oauth_attempts_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "oauth_clients" ADD CONSTRAINT "oauth_clients_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "oauth_clients" ADD CONSTRAINT "oauth_clients_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks" ADD CONSTRAINT "webhooks_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "keys" ADD CONSTRAINT "keys_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "assistant_settings" ADD CONSTRAINT "assistant_settings_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "models" ADD CONSTRAINT "models_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "policy_revisions" ADD CONSTRAINT "policy_revisions_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "policy_revisions" ADD CONSTRAINT "policy_revisions_org_id_author_id_members_org_id_id_fk" FOREIGN KEY ("org_id","author_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pending_erasures" ADD CONSTRAINT "pending_erasures_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "retention" ADD CONSTRAINT "retention_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "definitions" ADD CONSTRAINT "definitions_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "definitions" ADD CONSTRAINT "definitions_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servers" ADD CONSTRAINT "servers_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "identities" ADD CONSTRAINT "identities_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "identities" ADD CONSTRAINT "identities_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "passwords" ADD CONSTRAINT "passwords_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "passwords" ADD CONSTRAINT "passwords_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_in_attempts" ADD CONSTRAINT "sign_in_attempts_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_in_links" ADD CONSTRAINT "sign_in_links_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_in_links" ADD CONSTRAINT "sign_in_links_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sso_providers" ADD CONSTRAINT "sso_providers_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "summaries" ADD CONSTRAINT "summaries_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "summaries" ADD CONSTRAINT "summaries_conversation" FOREIGN KEY ("org_id","conversation_id") REFERENCES "public"."conversations"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "spending" ADD CONSTRAINT "spending_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "spending" ADD CONSTRAINT "spending_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "usage" ADD CONSTRAINT "usage_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "usage" ADD CONSTRAINT "usage_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "tokens_hash_index" ON "tokens" USING btree ("hash");--> statement-breakpoint
CREATE INDEX "tokens_org_id_member_id_index" ON "tokens" USING btree ("org_id","member_id");--> statement-breakpoint
CREATE INDEX "grants_of_conversation" ON "grants" USING btree ("org_id","conversation_id");--> statement-breakpoint
CREATE INDEX "grants_of_member" ON "grants" USING btree ("org_id","member_id");--> statement-breakpoint
CREATE INDEX "pendings_of_conversation" ON "pendings" USING btree ("org_id","conversation_id");--> statement-breakpoint
CREATE INDEX "pendings_of_member" ON "pendings" USING btree ("org_id","member_id") WHERE state = 'open';--> statement-breakpoint
CREATE INDEX "pendings_of_group" ON "pendings" USING btree ("org_id","group") WHERE state = 'open';--> statement-breakpoint
CREATE INDEX "pendings_to_expire" ON "pendings" USING btree ("expires_at") WHERE state = 'open';--> statement-breakpoint
CREATE INDEX "attachments_org_id_conversation_id_index" ON "attachments" USING btree ("org_id","conversation_id");--> statement-breakpoint
CREATE INDEX "audit_checkpoints_erasures_index" ON "audit_checkpoints" USING btree ("org_id","last_seq") WHERE "audit_checkpoints"."erasures" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_at_id_index" ON "audit_events" USING btree ("org_id","at","id");--> statement-breakpoint
CREATE INDEX "audit_events_org_id_type_at_id_index" ON "audit_events" USING btree ("org_id","type","at","id") WHERE "audit_events"."type" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_actor_id_at_id_index" ON "audit_events" USING btree ("org_id","actor_id","at","id") WHERE "audit_events"."actor_id" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_server_at_id_index" ON "audit_events" USING btree ("org_id","server","at","id") WHERE "audit_events"."server" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_decision_at_id_index" ON "audit_events" USING btree ("org_id","decision","at","id") WHERE "audit_events"."decision" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_outcome_at_id_index" ON "audit_events" USING btree ("org_id","outcome","at","id") WHERE "audit_events"."outcome" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_subject_at_id_index" ON "audit_events" USING btree ("org_id","subject","at","id") WHERE "audit_events"."subject" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_cross_server_index" ON "audit_events" USING btree ("org_id","at","id") WHERE "audit_events"."cross_server";--> statement-breakpoint
CREATE INDEX "audit_events_org_id_call_id_index" ON "audit_events" USING btree ("org_id","call_id") WHERE "audit_events"."call_id" is not null;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_conversation_id_index" ON "audit_events" USING btree ("org_id","conversation_id") WHERE "audit_events"."conversation_id" is not null;--> statement-breakpoint
CREATE INDEX "audit_sources_org_id_source_at_event_id_index" ON "audit_sources" USING btree ("org_id","source","at","event_id");--> statement-breakpoint
CREATE INDEX "audit_sources_org_id_source_server_at_event_id_index" ON "audit_sources" USING btree ("org_id","source","server","at","event_id");--> statement-breakpoint
CREATE INDEX "call_counts_totals_index" ON "call_counts" USING btree ("org_id","grain","start") WHERE "call_counts"."target" = '';--> statement-breakpoint
CREATE INDEX "conversations_of_member" ON "conversations" USING btree ("org_id","member_id","pinned","updated_at","id");--> statement-breakpoint
CREATE INDEX "conversations_running" ON "conversations" USING btree ("org_id","member_id") WHERE turn_state = 'running';--> statement-breakpoint
CREATE INDEX "conversations_to_wake" ON "conversations" USING btree ("wake_at") WHERE wake_at is not null;--> statement-breakpoint
CREATE INDEX "connections_org_id_server_id_index" ON "connections" USING btree ("org_id","server_id");--> statement-breakpoint
CREATE UNIQUE INDEX "models_one_default" ON "models" USING btree ("org_id") WHERE is_default;--> statement-breakpoint
CREATE INDEX "servers_due_at_index" ON "servers" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "sessions_hash_index" ON "sessions" USING btree ("hash");--> statement-breakpoint
CREATE INDEX "sessions_org_id_member_id_index" ON "sessions" USING btree ("org_id","member_id");--> statement-breakpoint
CREATE POLICY "own_organisation" ON "groups" AS PERMISSIVE FOR ALL TO public USING ("groups"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "members" AS PERMISSIVE FOR ALL TO public USING ("members"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "tokens" AS PERMISSIVE FOR ALL TO public USING ("tokens"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "grants" AS PERMISSIVE FOR ALL TO public USING ("grants"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "pendings" AS PERMISSIVE FOR ALL TO public USING ("pendings"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "attachments" AS PERMISSIVE FOR ALL TO public USING ("attachments"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_checkpoints" AS PERMISSIVE FOR ALL TO public USING ("audit_checkpoints"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_events" AS PERMISSIVE FOR ALL TO public USING ("audit_events"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_former_keys" AS PERMISSIVE FOR ALL TO public USING ("audit_former_keys"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_payloads" AS PERMISSIVE FOR ALL TO public USING ("audit_payloads"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_seals" AS PERMISSIVE FOR ALL TO public USING ("audit_seals"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_sources" AS PERMISSIVE FOR ALL TO public USING ("audit_sources"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "call_counts" AS PERMISSIVE FOR ALL TO public USING ("call_counts"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "seal_queue" AS PERMISSIVE FOR ALL TO public USING ("seal_queue"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "verifications" AS PERMISSIVE FOR ALL TO public USING ("verifications"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "calls" AS PERMISSIVE FOR ALL TO public USING ("calls"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "conversations" AS PERMISSIVE FOR ALL TO public USING ("conversations"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "messages" AS PERMISSIVE FOR ALL TO public USING ("messages"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "connections" AS PERMISSIVE FOR ALL TO public USING ("connections"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "oauth_attempts" AS PERMISSIVE FOR ALL TO public USING ("oauth_attempts"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "oauth_clients" AS PERMISSIVE FOR ALL TO public USING ("oauth_clients"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "webhooks" AS PERMISSIVE FOR ALL TO public USING ("webhooks"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "keys" AS PERMISSIVE FOR ALL TO public USING ("keys"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "assistant_settings" AS PERMISSIVE FOR ALL TO public USING ("assistant_settings"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "models" AS PERMISSIVE FOR ALL TO public USING ("models"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "orgs" AS PERMISSIVE FOR ALL TO public USING ("orgs"."id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "policy_revisions" AS PERMISSIVE FOR ALL TO public USING ("policy_revisions"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "pending_erasures" AS PERMISSIVE FOR ALL TO public USING ("pending_erasures"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "retention" AS PERMISSIVE FOR ALL TO public USING ("retention"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "definitions" AS PERMISSIVE FOR ALL TO public USING ("definitions"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "servers" AS PERMISSIVE FOR ALL TO public USING ("servers"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "variants" AS PERMISSIVE FOR ALL TO public USING ("variants"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "identities" AS PERMISSIVE FOR ALL TO public USING ("identities"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "passwords" AS PERMISSIVE FOR ALL TO public USING ("passwords"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "sessions" AS PERMISSIVE FOR ALL TO public USING ("sessions"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "sign_in_attempts" AS PERMISSIVE FOR ALL TO public USING ("sign_in_attempts"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "sign_in_links" AS PERMISSIVE FOR ALL TO public USING ("sign_in_links"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "sso_providers" AS PERMISSIVE FOR ALL TO public USING ("sso_providers"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "summaries" AS PERMISSIVE FOR ALL TO public USING ("summaries"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "spending" AS PERMISSIVE FOR ALL TO public USING ("spending"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "usage" AS PERMISSIVE FOR ALL TO public USING ("usage"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));