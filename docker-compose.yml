# A team's server. docs/deployment.md says what goes in .env.

x-opinionate: &opinionate
  build:
    context: .
    args:
      ENCODER_BUILD: ${ENCODER_BUILD:-}
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://opinionate@postgres/opinionate
    PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
    OPINIONATE_URL: ${OPINIONATE_URL:-}
    OPINIONATE_SECRET: ${OPINIONATE_SECRET:-}
    OPINIONATE_LOG: ${OPINIONATE_LOG:-}
    OPINIONATE_JOB_LEASE: ${OPINIONATE_JOB_LEASE:-}
    OPINIONATE_CORES: ${OPINIONATE_CORES:-}
    OPINIONATE_ENCODER: ${OPINIONATE_ENCODER:-}
    OPINIONATE_LLM_URL: ${OPINIONATE_LLM_URL:-}
    OPINIONATE_LLM_MODEL: ${OPINIONATE_LLM_MODEL:-}
    OPINIONATE_LLM_KEY: ${OPINIONATE_LLM_KEY:-}
    OPINIONATE_LLM_TIMEOUT: ${OPINIONATE_LLM_TIMEOUT:-}
    OPINIONATE_LLM_AT_ONCE: ${OPINIONATE_LLM_AT_ONCE:-}
    OPINIONATE_OIDC_ISSUER: ${OPINIONATE_OIDC_ISSUER:-}
    OPINIONATE_OIDC_CLIENT: ${OPINIONATE_OIDC_CLIENT:-}
    OPINIONATE_OIDC_SECRET: ${OPINIONATE_OIDC_SECRET:-}
    OPINIONATE_OIDC_NAME: ${OPINIONATE_OIDC_NAME:-}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *opinionate
    command: [opinionate, serve, --host, 0.0.0.0, --no-browser]
    # Only this machine can reach it. A TLS proxy opens it to others.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *opinionate
    command: [opinionate, worker]
    cpu_shares: 256  # a quarter of the usual, so that saves come before jobs
    healthcheck:
      test: [CMD, opinionate, worker, --check]
      interval: 30s
      timeout: 10s
      start_period: 60s

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: opinionate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, opinionate]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are in the database, so Redis needs to store nothing.
    command: [redis-server, --save, ""]
    tmpfs: [/data]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
