# Every gateway reports the whole system's state, hence the `max`.
groups:
  - name: turnstream
    rules:
      - alert: TurnstreamNoGateway
        expr: absent(turnstream_redis_up)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No gateway is reporting.
      - alert: TurnstreamRedisDown
        expr: max(turnstream_redis_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No gateway can reach Redis.
      - alert: TurnstreamPartitionUnheld
        # A game's retired version has no workers; its lag tells if a table still needs it.
        expr: |
          max by (service) (turnstream_partitions_unheld) > 0
          unless max by (service) (turnstream_workers{service=~".+@.+"}) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} has partitions that no worker holds."
      - alert: TurnstreamGameDown
        expr: |
          sum by (game) (label_replace(turnstream_workers{service=~".+@.+"}, "game", "$1", "service", "(.+)@.+")) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No version of {{ $labels.game }} is running."
      - alert: TurnstreamTablesWaiting
        expr: max by (service) (turnstream_waiting_tables) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Running tables wait for {{ $labels.service }}, which has no worker."
      - alert: TurnstreamBotsStarving
        expr: max(turnstream_bot_wait_seconds) > 15
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: Bots wait over 15 seconds to move.
      - alert: TurnstreamRedisFull
        expr: max(turnstream_redis_full) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis has reached maxmemory, and refuses moves.
      - alert: TurnstreamJobFailing
        expr: max by (kind) (turnstream_trouble) > 0
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "The {{ $labels.kind }} is failing; see `turnstream status`."
      - alert: TurnstreamLagging
        expr: max by (service) (turnstream_consumer_lag_seconds) > 30
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.service }} is more than 30 seconds behind."
      - alert: TurnstreamSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(turnstream_answer_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: The slowest answers take over a second.
      - alert: TurnstreamUnavailable
        expr: sum(rate(turnstream_refusals_total{code=~"timeout|overloaded|.+_unavailable"}[5m])) > 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Requests are being answered with 503.
      - alert: TurnstreamDeadLetters
        expr: max(turnstream_dead_letters) > 0 or max(turnstream_stopped_tables) > 0
        labels: {severity: ticket}
        annotations:
          summary: A table is stopped or a message was not dealt with; see `turnstream dead-letters list`.
