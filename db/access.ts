import type { Run } from './driver';

/** The role that requests run under, as SQL. It owns nothing. Roles are cluster-wide, so it is named after the user. */
export const APP_ROLE = `session_user || '_app'`;

/**
 * Creates the application's role and sets what it may do. Grants are not part of a migration, so this runs at every
 * start. It reaches only tables under row-level security, and may only append to and read those named `audit_*`.
 */
export async function grantAccess(run: Run): Promise<void> {
  await run(
    `do $$
    declare
      app text := ${APP_ROLE};
      name text;
    begin
      begin
        if not exists (select from pg_roles where rolname = app) then
          execute format('create role %I nologin', app);
        end if;
        if not exists (select from pg_auth_members m join pg_roles r on r.oid = m.roleid
            where r.rolname = app and m.member = (select oid from pg_roles where rolname = session_user)
              and coalesce((to_json(m) ->> 'set_option')::boolean, true)) then
          execute format('grant %I to %I', app, session_user);
        end if;
      exception when insufficient_privilege then
        raise 'The database user may not create roles. Have an administrator run: CREATE ROLE % NOLOGIN; GRANT % TO %;',
          quote_ident(app), quote_ident(app), quote_ident(session_user);
      end;
      for name in select tablename from pg_tables where schemaname = 'public' and rowsecurity loop
        execute format('grant %s on %I to %I',
          case when name like 'audit\\_%' then 'select, insert' else 'select, insert, update, delete' end, name, app);
      end loop;
      execute format('grant usage on all sequences in schema public to %I', app);
    end $$`,
    [],
    'execute',
  );
}
