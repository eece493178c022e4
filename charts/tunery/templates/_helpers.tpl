{{/* Templates whose names end in "Of" take a list: the root context, then a component's name or a pool's. */}}

{{- define "tunery.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-tunery") (contains "tunery" .Release.Name) -}}
{{- if gt (len $name) 32 }}{{ fail (printf "the name %s is longer than 32 characters; choose a shorter release name" $name) }}{{ end -}}
{{- $name -}}
{{- end }}

{{/* The label that tells one release's metrics from another's. */}}
{{- define "tunery.installation" -}}
{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end }}

{{- define "tunery.secretName" -}}
{{ .Values.existingSecret | default (include "tunery.name" .) }}
{{- end }}

{{- define "tunery.url" -}}
http://{{ include "tunery.name" . }}-scheduler:8470
{{- end }}

{{- define "tunery.prometheusUrl" -}}
{{- if .Values.prometheus.url -}}
{{ .Values.prometheus.url }}
{{- else if .Values.prometheus.enabled -}}
http://{{ include "tunery.name" . }}-prometheus.{{ .Release.Namespace }}.svc:9090
{{- else -}}
{{ fail "Grafana and autoscaling need a Prometheus: set prometheus.url or prometheus.enabled, or turn them off" }}
{{- end -}}
{{- end }}

{{- define "tunery.imageOf" -}}
{{- $ := first . -}}
{{ with $.Values.images.registry }}{{ trimSuffix "/" . }}/{{ end }}{{ last . }}:{{ $.Values.images.tag | default $.Chart.AppVersion }}
{{- end }}

{{- define "tunery.releaseLabels" -}}
app.kubernetes.io/name: tunery
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "tunery.labelsOf" -}}
{{ include "tunery.releaseLabels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A label selector for the components in a list. */}}
{{- define "tunery.selectorOf" -}}
matchLabels: {{- include "tunery.releaseLabels" (first .) | nindent 2 }}
matchExpressions:
  - {key: app.kubernetes.io/component, operator: In, values: {{ rest . | toJson }}}
{{- end }}

{{- define "tunery.metadataOf" -}}
name: {{ include "tunery.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "tunery.labelsOf" . | nindent 2 }}
{{- end }}

{{/* The pools with their defaults filled in, as YAML. */}}
{{- define "tunery.pools" -}}
{{- $pools := dict -}}
{{- range $name, $pool := .Values.pools -}}
{{- $_ := set $pools $name (mergeOverwrite (deepCopy $.Values.poolDefaults) $pool) -}}
{{- end -}}
{{- toYaml $pools -}}
{{- end }}

{{/* The schema allows only Mi and Gi where this is used. */}}
{{- define "tunery.mebibytes" -}}
{{ mul (regexFind "^[0-9]+" . | atoi) (ternary 1024 1 (hasSuffix "Gi" .)) }}
{{- end }}

{{/* Takes the root context, a component, a port's name and its number. */}}
{{- define "tunery.service" -}}
{{- $component := slice . 0 2 -}}
apiVersion: v1
kind: Service
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  selector: {{- include "tunery.labelsOf" $component | nindent 4 }}
  ports:
    - {name: {{ index . 2 }}, port: {{ index . 3 }}, targetPort: {{ index . 2 }}}
{{- end }}

{{/* Takes the root context and a size. */}}
{{- define "tunery.claim" -}}
accessModes: [ReadWriteOnce]
{{- with (first .).Values.storageClass }}
storageClassName: {{ . | quote }}
{{- end }}
resources:
  requests:
    storage: {{ last . }}
{{- end }}
