{{/* The alert rules, narrowed to this release. */}}
{{- define "tunery.alerts" -}}
{{ .Files.Get "files/alerts.yaml" | replace "installation=\"compose\"" (printf "installation=%q" (include "tunery.installation" .)) }}
{{- end }}

{{- define "tunery.prometheusSettings" -}}
global:
  scrape_interval: {{ .Values.prometheus.scrapeSeconds }}s
  evaluation_interval: 30s
rule_files: [alerts.yaml]
{{- with .Values.prometheus.alertmanagers }}
alerting:
  alertmanagers:
    - static_configs: [{targets: {{ toJson . }}}]
{{- end }}
scrape_configs:
  - job_name: tunery
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [{{ .Release.Namespace | quote }}]}
        selectors:
          - role: pod
            label: app.kubernetes.io/instance={{ .Release.Name }},app.kubernetes.io/component in (scheduler,runner,surrogate,analyzer)
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_phase], regex: http;Running, action: keep}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
      - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], target_label: component}
      - {replacement: {{ include "tunery.installation" . | quote }}, target_label: installation}
{{- end }}
