{{- if .Values.monitoring.operator.enabled }}
{{- range $role := list "runner" "surrogate" "analyzer" }}
{{ include "tunery.service" (list $ $role "http" 8470) }}
  clusterIP: None
---
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "tunery.metadataOf" (list . "metrics") | nindent 2 }}
    {{- with .Values.monitoring.operator.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector: {{- include "tunery.selectorOf" (list . "scheduler" "runner" "surrogate" "analyzer") | nindent 4 }}
  endpoints:
    - port: http
      interval: {{ .Values.prometheus.scrapeSeconds }}s
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], targetLabel: component}
        - {action: replace, replacement: {{ include "tunery.installation" . | quote }}, targetLabel: installation}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "tunery.metadataOf" (list . "alerts") | nindent 2 }}
    {{- with .Values.monitoring.operator.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- include "tunery.alerts" . | nindent 2 }}
{{- end }}
