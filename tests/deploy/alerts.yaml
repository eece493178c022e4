# For `promtool test rules`.
rule_files: [../../charts/tunery/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a restart is quiet, and a scheduler that stays away is not
    interval: 1m
    input_series:
      - {series: 'tunery_scheduler_active{installation="compose"}', values: 1 1 0 0 1 0 0 stale}
      - {series: 'tunery_scheduler_active{installation="other"}', values: 1+0x30}
    promql_expr_test:
      - expr: count by (installation) (ALERTS{alertname="TunerySchedulerDown", alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: count by (installation) (ALERTS{alertname="TunerySchedulerDown", alertstate="firing"})
        eval_time: 11m
        exp_samples: [{labels: '{installation="compose"}', value: 1}]

  - name: one pod does not answer
    interval: 1m
    input_series:
      - {series: 'up{installation="compose", pod="a"}', values: 0+0x20}
      - {series: 'up{installation="compose", pod="b"}', values: 1+0x20}
    promql_expr_test:
      - expr: count by (pod) (ALERTS{alertname="TuneryServiceDown", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (pod) (ALERTS{alertname="TuneryServiceDown", alertstate="firing"})
        eval_time: 11m
        exp_samples: [{labels: '{pod="a"}', value: 1}]

  - name: one runner of two has lost the broker
    interval: 1m
    input_series:
      - {series: 'tunery_bus_connected{installation="compose", component="runner", pod="a"}', values: 0+0x20}
      - {series: 'tunery_bus_connected{installation="compose", component="runner", pod="b"}', values: 1+0x20}
      - {series: 'tunery_bus_connected{installation="compose", component="analyzer"}', values: 1+0x20}
    promql_expr_test:
      - expr: count by (component) (ALERTS{alertname="TuneryBrokerUnreachable", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (component) (ALERTS{alertname="TuneryBrokerUnreachable", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{component="runner"}', value: 1}]

  - name: a pool has time to grow from zero
    interval: 1m
    input_series:
      - {series: 'tunery_jobs_unserved{installation="compose"}', values: 1+0x30}
    promql_expr_test:
      - expr: count by (installation) (ALERTS{alertname="TuneryJobsUnserved", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: count by (installation) (ALERTS{alertname="TuneryJobsUnserved", alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{installation="compose"}', value: 1}]

  - name: one dead letter fires and clears
    interval: 1m
    input_series:
      - {series: 'tunery_bus_dead_letters_total{installation="compose", component="scheduler"}', values: 0+0x4 1+0x30}
    promql_expr_test:
      - expr: count by (component) (ALERTS{alertname="TuneryDeadLetters", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (component) (ALERTS{alertname="TuneryDeadLetters", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{component="scheduler"}', value: 1}]
      - expr: count by (component) (ALERTS{alertname="TuneryDeadLetters", alertstate="firing"})
        eval_time: 25m
        exp_samples: []

  - name: a few retries are normal
    interval: 1m
    input_series:
      - {series: 'tunery_scheduler_runs_total{installation="compose", status="solved"}', values: 0+100x90}
      - {series: 'tunery_scheduler_retried_runs_total{installation="compose"}', values: 0+5x40 230+30x50}
    promql_expr_test:
      - expr: count by (installation) (ALERTS{alertname="TuneryRunsRetried", alertstate="firing"})
        eval_time: 40m
        exp_samples: []
      - expr: count by (installation) (ALERTS{alertname="TuneryRunsRetried", alertstate="firing"})
        eval_time: 75m
        exp_samples: [{labels: '{installation="compose"}', value: 1}]

  - name: only the busy runner with shared cores is noisy
    interval: 1m
    input_series:
      - {series: 'tunery_runner_run_wall_seconds_total{installation="compose", pod="noisy"}', values: 0+90x60}
      - {series: 'tunery_runner_run_cpu_seconds_total{installation="compose", pod="noisy"}', values: 0+60x60}
      - {series: 'tunery_runner_run_wall_seconds_total{installation="compose", pod="quiet"}', values: 0+61x60}
      - {series: 'tunery_runner_run_cpu_seconds_total{installation="compose", pod="quiet"}', values: 0+60x60}
      - {series: 'tunery_runner_run_wall_seconds_total{installation="compose", pod="idle"}', values: 0+9x60}
      - {series: 'tunery_runner_run_cpu_seconds_total{installation="compose", pod="idle"}', values: 0+1x60}
    promql_expr_test:
      - expr: count by (pod) (ALERTS{alertname="TuneryNoisyRunner", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (pod) (ALERTS{alertname="TuneryNoisyRunner", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{pod="noisy"}', value: 1}]

  - name: the scheduler goes from half to all of its time
    interval: 1m
    input_series:
      - {series: 'tunery_scheduler_busy_seconds_total{installation="compose"}', values: 0+30x30 959+59x30}
    promql_expr_test:
      - expr: count by (installation) (ALERTS{alertname="TunerySchedulerSaturated", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (installation) (ALERTS{alertname="TunerySchedulerSaturated", alertstate="firing"})
        eval_time: 55m
        exp_samples: [{labels: '{installation="compose"}', value: 1}]

  - name: refused tokens and probes are no server errors
    interval: 1m
    input_series:
      - {series: 'tunery_http_requests_total{installation="compose", route="readyz", status="503"}', values: 0+12x60}
      - {series: 'tunery_http_requests_total{installation="compose", route="none", status="401"}', values: 0+10x60}
      - {series: 'tunery_http_requests_total{installation="compose", route="get_job", status="500"}', values: 0+0x30 5+5x30}
    promql_expr_test:
      - expr: count by (installation) (ALERTS{alertname="TuneryApiErrors", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (installation) (ALERTS{alertname="TuneryApiErrors", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{installation="compose"}', value: 1}]
