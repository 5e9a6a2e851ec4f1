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
