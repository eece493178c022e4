global:
  scrape_interval: 10s
  evaluation_interval: 30s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: tunery
    # A service's name has an address for each replica, so `--scale runner=4` needs no change here.
    dns_sd_configs:
      - {names: [scheduler, runner, surrogate, analyzer], type: A, port: 8470, refresh_interval: 10s}
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: component}
      - {source_labels: [__address__], target_label: pod}
      - {replacement: compose, target_label: installation}
