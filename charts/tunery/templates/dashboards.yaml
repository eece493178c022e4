{{- if or .Values.grafana.enabled .Values.monitoring.dashboards.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tunery.metadataOf" (list . "dashboards") | nindent 2 }}
    {{- if .Values.monitoring.dashboards.enabled }}
    {{- toYaml .Values.monitoring.dashboards.labels | nindent 4 }}
    {{- end }}
data:
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  {{ base $path }}: {{ $.Files.Get $path | fromJson | toRawJson | quote }}
  {{- end }}
{{- end }}
