rule_files: [alerts.yaml]
tests:
  - name: a retired version is no fault, but a platform service or a whole game that is down is
    input_series:
      - {series: 'turnstream_workers{service="dragon@1"}', values: 0x5}
      - {series: 'turnstream_partitions_unheld{service="dragon@1"}', values: 4x5}
      - {series: 'turnstream_workers{service="dragon@2"}', values: 2x5}
      - {series: 'turnstream_partitions_unheld{service="dragon@2"}', values: 0x5}
      - {series: 'turnstream_workers{service="build@1"}', values: 0x5}
      - {series: 'turnstream_workers{service="sessions"}', values: 0x5}
      - {series: 'turnstream_partitions_unheld{service="sessions"}', values: 4x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: TurnstreamPartitionUnheld
        exp_alerts:
          - exp_labels: {service: sessions, severity: page}
            exp_annotations: {summary: sessions has partitions that no worker holds.}
      - eval_time: 3m
        alertname: TurnstreamGameDown
        exp_alerts:
          - exp_labels: {game: build, severity: page}
            exp_annotations: {summary: No version of build is running.}
  - name: tables with no service, starving bots, a full Redis and a failing job each raise an alert
    input_series:
      - {series: 'turnstream_waiting_tables{service="dragon@1"}', values: 3x5}
      - {series: 'turnstream_waiting_tables{service="build@1"}', values: 0x5}
      - {series: turnstream_bot_wait_seconds, values: 40x5}
      - {series: turnstream_redis_full, values: 1x5}
      - {series: 'turnstream_trouble{kind="backup"}', values: 1x5}
      - {series: 'turnstream_trouble{kind="archive"}', values: 0x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: TurnstreamTablesWaiting
        exp_alerts:
          - exp_labels: {service: dragon@1, severity: page}
            exp_annotations: {summary: "Running tables wait for dragon@1, which has no worker."}
      - eval_time: 3m
        alertname: TurnstreamBotsStarving
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: Bots wait over 15 seconds to move.}
      - eval_time: 3m
        alertname: TurnstreamRedisFull
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Redis has reached maxmemory, and refuses moves."}
      - eval_time: 3m
        alertname: TurnstreamJobFailing
        exp_alerts:
          - exp_labels: {kind: backup, severity: ticket}
            exp_annotations: {summary: The backup is failing; see `turnstream status`.}
