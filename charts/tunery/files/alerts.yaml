# Compose reads this file as it is. The chart puts NAMESPACE/RELEASE into each selector.
groups:
  - name: tunery
    rules:
      - alert: TunerySchedulerDown
        expr: >-
          absent(tunery_scheduler_active{installation="compose"})
          or max by (installation) (tunery_scheduler_active{installation="compose"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No scheduler works, so no job advances. Its log says what it waits for.
      - alert: TuneryServiceDown
        expr: up{installation="compose"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A service does not answer. Look at its restarts and its log.
      - alert: TuneryBrokerUnreachable
        expr: max by (installation, component) (1 - tunery_bus_connected{installation="compose"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A service cannot reach RabbitMQ.
      - alert: TuneryJobsUnserved
        expr: max by (installation) (tunery_jobs_unserved{installation="compose"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No runner can serve a job. `tunery status JOB` says what it needs.
      - alert: TuneryDeadLetters
        expr: sum by (installation, component) (increase(tunery_bus_dead_letters_total{installation="compose"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Messages went to the queue tunery.dead. Do all services run the same version?
      - alert: TuneryRunsRetried
        expr: >-
          sum by (installation) (rate(tunery_scheduler_retried_runs_total{installation="compose"}[10m]))
          > 0.1 * sum by (installation) (rate(tunery_scheduler_runs_total{installation="compose"}[10m]))
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the runs are started again. Look for evicted or OOM-killed runners.
      - alert: TuneryNoisyRunner
        # Runs count when they end, so a runner is judged only on five minutes of CPU time or more.
        expr: >-
          increase(tunery_runner_run_wall_seconds_total{installation="compose"}[30m])
          / (increase(tunery_runner_run_cpu_seconds_total{installation="compose"}[30m]) > 300) > 1.25
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Runs take a quarter more wall time than CPU time. The cores are shared, or the solver waits.
      - alert: TunerySchedulerSaturated
        expr: max by (installation) (rate(tunery_scheduler_busy_seconds_total{installation="compose"}[5m])) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The scheduler is busy all the time, so more runners will not help.
      - alert: TuneryApiErrors
        expr: >-
          sum by (installation) (rate(tunery_http_requests_total{installation="compose", route!~"healthz|readyz|metrics", status=~"5.."}[5m]))
          > 0.05 * sum by (installation) (rate(tunery_http_requests_total{installation="compose", route!~"healthz|readyz|metrics"}[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the API's answers are server errors.
