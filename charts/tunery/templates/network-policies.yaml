{{- /* A peer: the release's pods of some components. */}}
{{- define "tunery.peerOf" -}}
{{ dict "podSelector" (include "tunery.selectorOf" . | fromYaml) | toJson }}
{{- end }}

{{- /* Takes the root context, a name, a pod selector, and Ingress or Egress. */}}
{{- define "tunery.policy" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "tunery.name" (first .) }}-{{ index . 1 }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels: {{- include "tunery.releaseLabels" (first .) | nindent 4 }}
spec:
  podSelector: {{- index . 2 | nindent 4 }}
  policyTypes: [{{ last . }}]
{{- end }}

{{- /* Takes the root context and the components that the policy protects. */}}
{{- define "tunery.ingressPolicyOf" -}}
{{ include "tunery.policy" (list (first .) (print "to-" (index . 1)) (include "tunery.selectorOf" .) "Ingress") }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $peers := .Values.networkPolicy }}
{{- $autoscales := false }}
{{- range $name, $pool := include "tunery.pools" . | fromYaml }}
{{- $autoscales = or $autoscales $pool.autoscaling.enabled }}
{{- with $pool.egress }}
{{- $labels := include "tunery.labelsOf" (list $ "runner") | fromYaml | merge (dict "tunery/pool" $name) }}
{{ include "tunery.policy" (list $ (print "from-pool-" $name) (dict "matchLabels" $labels | toYaml) "Egress") }}
  egress: {{ toJson . }}
---
{{- end }}
{{- end }}
{{ include "tunery.policy" (list . "from-workers" (include "tunery.selectorOf" (list . "runner" "surrogate" "analyzer")) "Egress") }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: [{{ include "tunery.peerOf" (list . "scheduler") }}]
      ports: [{port: 8470}]
    {{- if .Values.rabbitmq.external.secret }}
    - ports:
        {{- range .Values.rabbitmq.external.ports }}
        - port: {{ . }}
        {{- end }}
    {{- else }}
    - to: [{{ include "tunery.peerOf" (list . "rabbitmq") }}]
      ports: [{port: 5672}]
    {{- end }}
---
{{ include "tunery.ingressPolicyOf" (list . "scheduler") }}
  ingress:
    - ports: [{port: 8470}]
      {{- with $peers.apiFrom }}
      from:
        - {{ include "tunery.peerOf" (list $ "runner" "surrogate" "analyzer" "test") }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
---
{{ include "tunery.policy" (list . "to-metrics" (include "tunery.selectorOf" (list . "scheduler" "runner" "surrogate" "analyzer")) "Ingress") }}
  ingress:
    - ports: [{port: 8470}]
      from:
        - {{ include "tunery.peerOf" (list . "prometheus") }}
        {{- if and .Values.monitoring.operator.enabled $peers.metricsFrom }}
        {{- toYaml $peers.metricsFrom | nindent 8 }}
        {{- end }}
{{- if not .Values.rabbitmq.external.secret }}
---
{{ include "tunery.ingressPolicyOf" (list . "rabbitmq") }}
  ingress:
    - ports: [{port: 5672}]
      from: [{{ include "tunery.peerOf" (list . "scheduler" "runner" "surrogate" "analyzer") }}]
{{- end }}
{{- if not .Values.postgresql.external.secret }}
---
{{ include "tunery.ingressPolicyOf" (list . "postgresql") }}
  ingress:
    - ports: [{port: 5432}]
      from: [{{ include "tunery.peerOf" (list . "scheduler") }}]
{{- end }}
{{- if .Values.prometheus.enabled }}
---
{{ include "tunery.ingressPolicyOf" (list . "prometheus") }}
  ingress:
    - ports: [{port: 9090}]
      from:
        - {{ include "tunery.peerOf" (list . "grafana") }}
        {{- if and $autoscales $peers.autoscalerFrom }}
        {{- toYaml $peers.autoscalerFrom | nindent 8 }}
        {{- end }}
{{- end }}
{{- if .Values.grafana.enabled }}
---
# Nothing may come in; kubectl port-forward is not subject to policies.
{{ include "tunery.ingressPolicyOf" (list . "grafana") }}
{{- end }}
{{- end }}
