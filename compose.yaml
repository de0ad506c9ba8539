# Gatehouse on PostgreSQL. Set GATEHOUSE_SECRET and DATABASE_PASSWORD in .env, then run `docker compose up`.
services:
  gatehouse:
    build: .
    ports: ["127.0.0.1:3000:3000"]
    env_file: [{ path: .env, required: false }]
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      DATABASE_URL: postgres://gatehouse:${DATABASE_PASSWORD:?set it in .env}@database/gatehouse
      GATEHOUSE_SECRET: ${GATEHOUSE_SECRET:?set it in .env, to 32 or more random characters}
    depends_on:
      database: { condition: service_healthy }
    restart: unless-stopped
    # Running calls get 20 seconds to finish.
    stop_grace_period: 30s

  database:
    image: postgres:17
    environment:
      # The image insists on one for its superuser. The script below takes it away again.
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    configs: [{ source: create-user, target: /docker-entrypoint-initdb.d/create-user.sql }]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, gatehouse]
      interval: 2s
      retries: 30
    restart: unless-stopped

configs:
  create-user:
    content: |
      CREATE ROLE gatehouse LOGIN PASSWORD '${DATABASE_PASSWORD}';
      CREATE ROLE gatehouse_app NOLOGIN;
      GRANT gatehouse_app TO gatehouse;
      CREATE DATABASE gatehouse OWNER gatehouse;
      ALTER ROLE postgres PASSWORD NULL;

volumes:
  database:
