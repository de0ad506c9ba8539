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
	"hash" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "tokens_org_id_id_pk" PRIMARY KEY("org_id","id"),
	CONSTRAINT "tokens_orgId_hash_unique" UNIQUE("org_id","hash")
);
--> statement-breakpoint
ALTER TABLE "tokens" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "audit_events" (
	"org_id" uuid DEFAULT nullif(current_setting('gatehouse.org_id', true), '')::uuid NOT NULL,
	"id" uuid NOT NULL,
	"at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"type" text NOT NULL,
	"actor_id" uuid,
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
	"payload" json,
	CONSTRAINT "audit_events_org_id_id_pk" PRIMARY KEY("org_id","id")
);
--> statement-breakpoint
ALTER TABLE "audit_events" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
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
CREATE TABLE "orgs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"slug" text NOT NULL,
	"name" text NOT NULL,
	"policy_revision" integer DEFAULT 0 NOT NULL,
	"catalog_version" integer DEFAULT 0 NOT NULL,
	"approval_hours" integer DEFAULT 24 NOT NULL,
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
ALTER TABLE "groups" ADD CONSTRAINT "groups_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_events" ADD CONSTRAINT "audit_events_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "keys" ADD CONSTRAINT "keys_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "definitions" ADD CONSTRAINT "definitions_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "definitions" ADD CONSTRAINT "definitions_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "servers" ADD CONSTRAINT "servers_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_orgs_id_fk" FOREIGN KEY ("org_id") REFERENCES "public"."orgs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_server_id_servers_org_id_id_fk" FOREIGN KEY ("org_id","server_id") REFERENCES "public"."servers"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "variants" ADD CONSTRAINT "variants_org_id_member_id_members_org_id_id_fk" FOREIGN KEY ("org_id","member_id") REFERENCES "public"."members"("org_id","id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_events_org_id_call_id_index" ON "audit_events" USING btree ("org_id","call_id");--> statement-breakpoint
CREATE INDEX "servers_due_at_index" ON "servers" USING btree ("due_at");--> statement-breakpoint
CREATE POLICY "own_organisation" ON "groups" AS PERMISSIVE FOR ALL TO public USING ("groups"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "members" AS PERMISSIVE FOR ALL TO public USING ("members"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "tokens" AS PERMISSIVE FOR ALL TO public USING ("tokens"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "audit_events" AS PERMISSIVE FOR ALL TO public USING ("audit_events"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "keys" AS PERMISSIVE FOR ALL TO public USING ("keys"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "orgs" AS PERMISSIVE FOR ALL TO public USING ("orgs"."id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "definitions" AS PERMISSIVE FOR ALL TO public USING ("definitions"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "servers" AS PERMISSIVE FOR ALL TO public USING ("servers"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));--> statement-breakpoint
CREATE POLICY "own_organisation" ON "variants" AS PERMISSIVE FOR ALL TO public USING ("variants"."org_id" = (select nullif(current_setting('gatehouse.org_id', true), '')::uuid));