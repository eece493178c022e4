# Generated from the chart and values.yaml by `make manifests`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - prometheus
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - port: 9090
    from:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values:
          - grafana
        matchLabels:
          app.kubernetes.io/instance: tunery
          app.kubernetes.io/name: tunery
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tunery-to-grafana
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
    matchExpressions:
    - key: app.kubernetes.io/component
      operator: In
      values:
      - grafana
  policyTypes:
  - Ingress
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tunery-dashboards
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: dashboards
data:
  tunery-fleet.json: '{"annotations":{},"editable":true,"fiscalYearStartMonth":0,"graphTooltip":1,"links":[{"asDropdown":false,"icon":"","includeVars":true,"keepTime":true,"placement":"inControlsMenu","tags":["tunery"],"targetBlank":false,"title":"Tunery","tooltip":"","type":"dashboards"}],"panels":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":0,"y":0},"id":1,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_pool_runners{installation=\"$installation\", pool=~\"$pool\"})","instant":true,"range":false,"refId":"A"}],"title":"Runners","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":4,"y":0},"id":2,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_pool_cores{installation=\"$installation\", pool=~\"$pool\"})","instant":true,"range":false,"refId":"A"}],"title":"Cores","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":8,"y":0},"id":3,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_pool_busy_cores{installation=\"$installation\", pool=~\"$pool\"})","instant":true,"range":false,"refId":"A"}],"title":"Busy cores","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":12,"y":0},"id":4,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_pool_runs{installation=\"$installation\", pool=~\"$pool\", state=\"waiting\"})","instant":true,"range":false,"refId":"A"}],"title":"Waiting runs","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":16,"y":0},"id":5,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_jobs{installation=\"$installation\", state=~\"searching|testing\"})","instant":true,"range":false,"refId":"A"}],"title":"Open jobs","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Their status says why.","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":20,"y":0},"id":6,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_jobs_unserved{installation=\"$installation\"})","instant":true,"range":false,"refId":"A"}],"title":"Jobs without a runner","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":4},"id":7,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (pool) (tunery_runner_busy_cores{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} busy","range":true,"refId":"A"},{"expr":"sum by (pool) (tunery_runner_cores{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} offered","range":true,"refId":"B"},{"expr":"sum by (pool) (tunery_pool_wanted_cores{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} wanted","range":true,"refId":"C"}],"title":"Cores","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":4},"id":8,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (pool, state) (tunery_pool_runs{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} {{state}}","range":true,"refId":"A"}],"title":"Queue depth","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Near 1 on a quiet node. More means shared cores, or a solver that waits.","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":12},"id":9,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"topk(10, rate(tunery_runner_run_wall_seconds_total{installation=\"$installation\", pool=~\"$pool\"}[5m]) / (rate(tunery_runner_run_cpu_seconds_total{installation=\"$installation\", pool=~\"$pool\"}[5m]) > 0))","instant":false,"legendFormat":"{{pod}}","range":true,"refId":"A"}],"title":"Wall time by CPU time, the ten worst runners","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"ops"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":12},"id":10,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (status) (rate(tunery_runner_runs_total{installation=\"$installation\", pool=~\"$pool\"}[$__rate_interval]))","instant":false,"legendFormat":"{{status}}","range":true,"refId":"A"}],"title":"Ended runs","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"bytes"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":20},"id":11,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (pool) (tunery_runner_cache_bytes{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} used","range":true,"refId":"A"},{"expr":"sum by (pool) (tunery_runner_cache_limit_bytes{installation=\"$installation\", pool=~\"$pool\"})","instant":false,"legendFormat":"{{pool}} limit","range":true,"refId":"B"}],"title":"RAM cache","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Steady evictions call for a larger ramDisk.","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"ops"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":20},"id":12,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (pool) (rate(tunery_runner_cache_hits_total{installation=\"$installation\", pool=~\"$pool\"}[$__rate_interval]))","instant":false,"legendFormat":"{{pool}} hits","range":true,"refId":"A"},{"expr":"sum by (pool) (rate(tunery_runner_cache_misses_total{installation=\"$installation\", pool=~\"$pool\"}[$__rate_interval]))","instant":false,"legendFormat":"{{pool}} misses","range":true,"refId":"B"},{"expr":"sum by (pool) (rate(tunery_runner_cache_evictions_total{installation=\"$installation\", pool=~\"$pool\"}[$__rate_interval]))","instant":false,"legendFormat":"{{pool}} evictions","range":true,"refId":"C"}],"title":"RAM cache traffic","transparent":false,"type":"timeseries"}],"refresh":"10s","schemaVersion":42,"tags":["tunery"],"templating":{"list":[{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","includeAll":false,"multi":false,"name":"datasource","query":"prometheus","skipUrlSync":false,"type":"datasource"},{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":false,"multi":false,"name":"installation","query":"label_values(tunery_bus_connected, installation)","refresh":2,"skipUrlSync":false,"sort":1,"type":"query"},{"allValue":".+","allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":true,"multi":true,"name":"pool","query":"label_values(tunery_pool_cores{installation=\"$installation\"}, pool)","refresh":2,"skipUrlSync":false,"sort":1,"type":"query"}]},"time":{"from":"now-1h","to":"now"},"timezone":"browser","title":"Tunery: fleet","uid":"tunery-fleet"}'
  tunery-job.json: '{"annotations":{},"editable":true,"fiscalYearStartMonth":0,"graphTooltip":1,"links":[{"asDropdown":false,"icon":"","includeVars":true,"keepTime":true,"placement":"inControlsMenu","tags":["tunery"],"targetBlank":false,"title":"Tunery","tooltip":"","type":"dashboards"}],"panels":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"percentunit"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":0,"y":0},"id":1,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_progress{installation=\"$installation\", job_id=\"$job_id\"})","instant":true,"range":false,"refId":"A"}],"title":"Budget spent","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Means over the training runs that both have had, so optimistic. The report has the test''s result.","fieldConfig":{"defaults":{"unit":"percentunit"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":4,"y":0},"id":2,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_best_cost{installation=\"$installation\", job_id=\"$job_id\"}) / (max(tunery_job_default_cost{installation=\"$installation\", job_id=\"$job_id\"}) > 0)","instant":true,"range":false,"refId":"A"}],"title":"Incumbent''s cost, of the default''s","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":8,"y":0},"id":3,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_job_runs{installation=\"$installation\", job_id=\"$job_id\"})","instant":true,"range":false,"refId":"A"}],"title":"Runs","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":12,"y":0},"id":4,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_configurations{installation=\"$installation\", job_id=\"$job_id\"})","instant":true,"range":false,"refId":"A"}],"title":"Configurations","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"s"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":16,"y":0},"id":5,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_solver_seconds{installation=\"$installation\", job_id=\"$job_id\"})","instant":true,"range":false,"refId":"A"}],"title":"Solver time","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":20,"y":0},"id":6,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_running{installation=\"$installation\", job_id=\"$job_id\"})","instant":true,"range":false,"refId":"A"}],"title":"Running","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Means over the training runs that both have had, so optimistic. The report has the test''s result.","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":4},"id":7,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_default_cost{installation=\"$installation\", job_id=\"$job_id\"})","instant":false,"legendFormat":"default","range":true,"refId":"A"},{"expr":"max(tunery_job_best_cost{installation=\"$installation\", job_id=\"$job_id\"})","instant":false,"legendFormat":"incumbent","range":true,"refId":"B"}],"title":"Incumbent against default","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"percentunit"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":4},"id":8,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_progress{installation=\"$installation\", job_id=\"$job_id\"})","instant":false,"legendFormat":"spent","range":true,"refId":"A"}],"title":"Budget spent","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":12},"id":9,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"max by (status) (tunery_job_runs{installation=\"$installation\", job_id=\"$job_id\"})","instant":false,"legendFormat":"{{status}}","range":true,"refId":"A"}],"title":"Runs by status","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":12},"id":10,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"max(tunery_job_running{installation=\"$installation\", job_id=\"$job_id\"})","instant":false,"legendFormat":"running","range":true,"refId":"A"}],"title":"Runs in flight","transparent":false,"type":"timeseries"}],"refresh":"10s","schemaVersion":42,"tags":["tunery"],"templating":{"list":[{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","includeAll":false,"multi":false,"name":"datasource","query":"prometheus","skipUrlSync":false,"type":"datasource"},{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":false,"multi":false,"name":"installation","query":"label_values(tunery_bus_connected, installation)","refresh":2,"skipUrlSync":false,"sort":1,"type":"query"},{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":false,"multi":false,"name":"job_id","query":"label_values(tunery_job_progress{installation=\"$installation\"}, job_id)","refresh":2,"skipUrlSync":false,"sort":1,"type":"query"}]},"time":{"from":"now-1h","to":"now"},"timezone":"browser","title":"Tunery: job","uid":"tunery-job"}'
  tunery-services.json: '{"annotations":{},"editable":true,"fiscalYearStartMonth":0,"graphTooltip":1,"links":[{"asDropdown":false,"icon":"","includeVars":true,"keepTime":true,"placement":"inControlsMenu","tags":["tunery"],"targetBlank":false,"title":"Tunery","tooltip":"","type":"dashboards"}],"panels":[{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":0,"y":0},"id":1,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(tunery_scheduler_active{installation=\"$installation\"})","instant":true,"range":false,"refId":"A"}],"title":"Working schedulers","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":4,"y":0},"id":2,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(1 - up{installation=\"$installation\"})","instant":true,"range":false,"refId":"A"}],"title":"Services down","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":8,"y":0},"id":3,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"sum(1 - tunery_bus_connected{installation=\"$installation\"})","instant":true,"range":false,"refId":"A"}],"title":"Services without the broker","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":12,"y":0},"id":4,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"round(sum(increase(tunery_http_requests_total{installation=\"$installation\", status=~\"5..\", route!=\"readyz\"}[$__range]))) or 0 * sum(tunery_scheduler_active{installation=\"$installation\"})","instant":true,"range":false,"refId":"A"}],"title":"Server errors","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":16,"y":0},"id":5,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"round(sum(increase(tunery_scheduler_retried_runs_total{installation=\"$installation\"}[$__range])))","instant":true,"range":false,"refId":"A"}],"title":"Retried runs","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"unit":"short"},"overrides":[]},"gridPos":{"h":4,"w":4,"x":20,"y":0},"id":6,"options":{"colorMode":"none","graphMode":"none","justifyMode":"auto","orientation":"auto","percentChangeColorMode":"standard","reduceOptions":{"calcs":["lastNotNull"]},"showPercentChange":false,"textMode":"auto","wideLayout":true},"repeatDirection":"h","targets":[{"expr":"round(sum(increase(tunery_bus_dead_letters_total{installation=\"$installation\"}[$__range])))","instant":true,"range":false,"refId":"A"}],"title":"Dead letters","transparent":false,"type":"stat"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":4},"id":7,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"histogram_quantile(0.95, sum by (le, route) (rate(tunery_http_request_seconds_bucket{installation=\"$installation\"}[5m])))","instant":false,"legendFormat":"{{route}}","range":true,"refId":"A"}],"title":"API latency, 95th percentile","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"reqps"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":4},"id":8,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (status) (rate(tunery_http_requests_total{installation=\"$installation\"}[$__rate_interval]))","instant":false,"legendFormat":"{{status}}","range":true,"refId":"A"}],"title":"API answers","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"Near 100%, more runners will not help.","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"percentunit"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":12},"id":9,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"max(rate(tunery_scheduler_busy_seconds_total{installation=\"$installation\"}[$__rate_interval]))","instant":false,"legendFormat":"busy","range":true,"refId":"A"}],"title":"Scheduler''s load","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":12},"id":10,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum(rate(tunery_scheduler_commit_seconds_total{installation=\"$installation\"}[$__rate_interval])) / (sum(rate(tunery_scheduler_commits_total{installation=\"$installation\"}[$__rate_interval])) > 0)","instant":false,"legendFormat":"mean","range":true,"refId":"A"}],"title":"Time for a commit to the journal","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":20},"id":11,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"histogram_quantile(0.95, sum by (le, kind) (rate(tunery_surrogate_answer_seconds_bucket{installation=\"$installation\"}[5m])))","instant":false,"legendFormat":"{{kind}}","range":true,"refId":"A"}],"title":"Surrogate''s latency, 95th percentile","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"reqps"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":20},"id":12,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (outcome) (rate(tunery_surrogate_requests_total{installation=\"$installation\"}[$__rate_interval]))","instant":false,"legendFormat":"{{outcome}}","range":true,"refId":"A"}],"title":"Surrogate''s answers","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"s"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":28},"id":13,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"histogram_quantile(0.95, sum by (le, component) (rate(tunery_analyzer_request_seconds_bucket{installation=\"$installation\"}[5m])))","instant":false,"legendFormat":"analysis","range":true,"refId":"A"}],"title":"Analyzer''s latency, 95th percentile","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"short"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":28},"id":14,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (outcome) (tunery_analyzer_requests_total{installation=\"$installation\"})","instant":false,"legendFormat":"{{outcome}}","range":true,"refId":"A"}],"title":"Analyses so far","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"ops"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":0,"y":36},"id":15,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (component) (rate(tunery_bus_published_total{installation=\"$installation\"}[$__rate_interval]))","instant":false,"legendFormat":"{{component}}","range":true,"refId":"A"}],"title":"Messages published","transparent":false,"type":"timeseries"},{"datasource":{"type":"prometheus","uid":"${datasource}"},"description":"","fieldConfig":{"defaults":{"custom":{"axisSoftMin":0},"unit":"ops"},"overrides":[]},"gridPos":{"h":8,"w":12,"x":12,"y":36},"id":16,"options":{"legend":{"calcs":[],"displayMode":"list","placement":"bottom","showLegend":true},"tooltip":{"mode":"single","sort":"asc"}},"repeatDirection":"h","targets":[{"expr":"sum by (component) (rate(tunery_bus_dead_letters_total{installation=\"$installation\"}[$__rate_interval]))","instant":false,"legendFormat":"{{component}}","range":true,"refId":"A"}],"title":"Dead letters","transparent":false,"type":"timeseries"}],"refresh":"10s","schemaVersion":42,"tags":["tunery"],"templating":{"list":[{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","includeAll":false,"multi":false,"name":"datasource","query":"prometheus","skipUrlSync":false,"type":"datasource"},{"allowCustomValue":true,"auto":false,"auto_count":30,"auto_min":"10s","datasource":{"type":"prometheus","uid":"${datasource}"},"includeAll":false,"multi":false,"name":"installation","query":"label_values(tunery_bus_connected, installation)","refresh":2,"skipUrlSync":false,"sort":1,"type":"query"}]},"time":{"from":"now-1h","to":"now"},"timezone":"browser","title":"Tunery: services","uid":"tunery-services"}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tunery-grafana
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: grafana
data:
  dashboards.yaml: |
    apiVersion: 1
    providers:
      - name: tunery
        type: file
        options:
          path: /etc/tunery-dashboards
  datasources.yaml: |
    apiVersion: 1
    datasources:
      - name: Prometheus
        uid: prometheus
        type: prometheus
        access: proxy
        url: $PROMETHEUS_URL
        isDefault: true
        jsonData:
          timeInterval: $SCRAPE_INTERVAL
  grafana.ini: |
    [analytics]
    reporting_enabled = false
    check_for_updates = false
    check_for_plugin_updates = false

    [dashboards]
    default_home_dashboard_path = /etc/tunery-dashboards/tunery-job.json

    [news]
    news_feed_enabled = false

    [plugins]
    preinstall_disabled = true
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
data:
  alerts.yaml: |
    # Compose reads this file as it is. The chart puts NAMESPACE/RELEASE into each selector.
    groups:
      - name: tunery
        rules:
          - alert: TunerySchedulerDown
            expr: >-
              absent(tunery_scheduler_active{installation="tunery/tunery"})
              or max by (installation) (tunery_scheduler_active{installation="tunery/tunery"}) == 0
            for: 5m
            labels: {severity: critical}
            annotations:
              summary: No scheduler works, so no job advances. Its log says what it waits for.
          - alert: TuneryServiceDown
            expr: up{installation="tunery/tunery"} == 0
            for: 10m
            labels: {severity: warning}
            annotations:
              summary: A service does not answer. Look at its restarts and its log.
          - alert: TuneryBrokerUnreachable
            expr: max by (installation, component) (1 - tunery_bus_connected{installation="tunery/tunery"}) > 0
            for: 5m
            labels: {severity: critical}
            annotations:
              summary: A service cannot reach RabbitMQ.
          - alert: TuneryJobsUnserved
            expr: max by (installation) (tunery_jobs_unserved{installation="tunery/tunery"}) > 0
            for: 15m
            labels: {severity: warning}
            annotations:
              summary: No runner can serve a job. `tunery status JOB` says what it needs.
          - alert: TuneryDeadLetters
            expr: sum by (installation, component) (increase(tunery_bus_dead_letters_total{installation="tunery/tunery"}[15m])) > 0
            labels: {severity: warning}
            annotations:
              summary: Messages went to the queue tunery.dead. Do all services run the same version?
          - alert: TuneryRunsRetried
            expr: >-
              sum by (installation) (rate(tunery_scheduler_retried_runs_total{installation="tunery/tunery"}[10m]))
              > 0.1 * sum by (installation) (rate(tunery_scheduler_runs_total{installation="tunery/tunery"}[10m]))
            for: 20m
            labels: {severity: warning}
            annotations:
              summary: Over a tenth of the runs are started again. Look for evicted or OOM-killed runners.
          - alert: TuneryNoisyRunner
            # Runs count when they end, so a runner is judged only on five minutes of CPU time or more.
            expr: >-
              increase(tunery_runner_run_wall_seconds_total{installation="tunery/tunery"}[30m])
              / (increase(tunery_runner_run_cpu_seconds_total{installation="tunery/tunery"}[30m]) > 300) > 1.25
            for: 30m
            labels: {severity: warning}
            annotations:
              summary: Runs take a quarter more wall time than CPU time. The cores are shared, or the solver waits.
          - alert: TunerySchedulerSaturated
            expr: max by (installation) (rate(tunery_scheduler_busy_seconds_total{installation="tunery/tunery"}[5m])) > 0.9
            for: 15m
            labels: {severity: warning}
            annotations:
              summary: The scheduler is busy all the time, so more runners will not help.
          - alert: TuneryApiErrors
            expr: >-
              sum by (installation) (rate(tunery_http_requests_total{installation="tunery/tunery", route!~"healthz|readyz|metrics", status=~"5.."}[5m]))
              > 0.05 * sum by (installation) (rate(tunery_http_requests_total{installation="tunery/tunery", route!~"healthz|readyz|metrics"}[5m]))
            for: 10m
            labels: {severity: warning}
            annotations:
              summary: Over 5% of the API's answers are server errors.
  prometheus.yaml: |-
    global:
      scrape_interval: 10s
      evaluation_interval: 30s
    rule_files: [alerts.yaml]
    scrape_configs:
      - job_name: tunery
        kubernetes_sd_configs:
          - role: pod
            namespaces: {names: ["tunery"]}
            selectors:
              - role: pod
                label: app.kubernetes.io/instance=tunery,app.kubernetes.io/component in (scheduler,runner,surrogate,analyzer)
        relabel_configs:
          - {source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_phase], regex: http;Running, action: keep}
          - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
          - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], target_label: component}
          - {replacement: "tunery/tunery", target_label: installation}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
rules:
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: tunery-prometheus
subjects:
- kind: ServiceAccount
  name: tunery-prometheus
  namespace: tunery
---
apiVersion: v1
kind: Service
metadata:
  name: tunery-grafana
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: grafana
spec:
  selector:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: grafana
  ports:
  - name: web
    port: 3000
    targetPort: web
---
apiVersion: v1
kind: Service
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
spec:
  selector:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
  ports:
  - name: web
    port: 9090
    targetPort: web
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunery-grafana
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: grafana
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: grafana
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: grafana
      annotations:
        tunery/settings: 9bf4b00922371843
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        runAsGroup: 472
        fsGroup: 472
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      containers:
      - name: grafana
        image: docker.io/grafana/grafana:12.2.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        env:
        - name: GF_SECURITY_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              name: tunery
              key: GRAFANA_PASSWORD
        - name: PROMETHEUS_URL
          value: http://tunery-prometheus.tunery.svc:9090
        - name: SCRAPE_INTERVAL
          value: 10s
        ports:
        - name: web
          containerPort: 3000
        readinessProbe:
          httpGet:
            path: /api/health
            port: web
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 50m
            memory: 192Mi
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/lib/grafana
        - name: dashboards
          mountPath: /etc/tunery-dashboards
        - name: settings
          mountPath: /etc/grafana/grafana.ini
          subPath: grafana.ini
        - name: settings
          mountPath: /etc/grafana/provisioning/datasources/tunery.yaml
          subPath: datasources.yaml
        - name: settings
          mountPath: /etc/grafana/provisioning/dashboards/tunery.yaml
          subPath: dashboards.yaml
      volumes:
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: dashboards
        configMap:
          name: tunery-dashboards
      - name: settings
        configMap:
          name: tunery-grafana
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tunery-prometheus
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: prometheus
spec:
  serviceName: tunery-prometheus
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tunery
      app.kubernetes.io/instance: tunery
      app.kubernetes.io/component: prometheus
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tunery
        app.kubernetes.io/instance: tunery
        app.kubernetes.io/component: prometheus
      annotations:
        tunery/settings: 5907afcb2dfdc6e9
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: tunery-prometheus
      containers:
      - name: prometheus
        image: docker.io/prom/prometheus:v3.5.0
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        args:
        - --config.file=/etc/prometheus/prometheus.yaml
        - --web.listen-address=:9090
        - --storage.tsdb.path=/prometheus
        - --storage.tsdb.retention.time=15d
        - --storage.tsdb.retention.size=3072MB
        ports:
        - name: web
          containerPort: 9090
        livenessProbe:
          httpGet:
            path: /-/healthy
            port: web
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /-/ready
            port: web
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 100m
            memory: 256Mi
        volumeMounts:
        - name: settings
          mountPath: /etc/prometheus
        - name: data
          mountPath: /prometheus
      volumes:
      - name: settings
        configMap:
          name: tunery-prometheus
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 4Gi
