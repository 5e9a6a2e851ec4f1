# Redis, a load balancer and every service. Any service scales:
#   docker compose up --build --scale gateway=2 --scale dragon=2
name: turnstream

x-service: &service
  image: turnstream
  pull_policy: never
  environment:
    TURNSTREAM_REDIS: redis://redis:6379
    TURNSTREAM_HOST: 0.0.0.0
    TURNSTREAM_PORT: "8000"
    TURNSTREAM_PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8000}
    TURNSTREAM_SIGNING_KEY: /keys/signing.key
    TURNSTREAM_ARCHIVE: /archive
    # Only the balancer can reach a gateway, and it sets X-Forwarded-For afresh.
    TURNSTREAM_TRUSTED_PROXIES: "*"
  volumes:
    - archive:/archive
  depends_on:
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  redis:
    image: redis:8-alpine
    command:
      - redis-server
      - --dir
      - /data
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 150
    restart: unless-stopped

  balancer:
    image: nginxinc/nginx-unprivileged:stable-alpine
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    ports:
      - ${LISTEN:-127.0.0.1:8000}:8080
    depends_on: [gateway]
    restart: unless-stopped

  gateway:
    <<: *service
    command: [service, gateway]
    # This builds the image for every service. Several builds with one tag would collide.
    build:
      context: .
      dockerfile: deploy/Dockerfile

  sessions:
    <<: *service
    command: [service, sessions]
    # The only service that signs, and so the only one with the key.
    volumes:
      - archive:/archive
      - keys:/keys

  projections:
    <<: *service
    command: [service, projections]

  scoring:
    <<: *service
    command: [service, scoring]

  notifications:
    <<: *service
    command: [service, notifications]

  bots:
    <<: *service
    command: [service, bots]

  tournaments:
    <<: *service
    command: [service, tournaments]

  dragon:
    <<: *service
    command: [service, dragon]

  railways:
    <<: *service
    command: [service, railways]

  build:
    <<: *service
    command: [service, build]

volumes:
  redis:
  archive:
  keys:
