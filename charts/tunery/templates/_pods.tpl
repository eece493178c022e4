{{/* What every pod's spec starts with. Takes the root context, the user, and the values that place the pod. */}}
{{- define "tunery.pod" -}}
{{- $ := first . -}}
{{- $user := index . 1 | int -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ $user }}
  runAsGroup: {{ $user }}
  fsGroup: {{ $user }}
  # Otherwise each start makes all files group-writable, which PostgreSQL and RabbitMQ refuse.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with $.Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes the root context and an image. */}}
{{- define "tunery.container" -}}
image: {{ last . | quote }}
imagePullPolicy: {{ (first .).Values.images.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Takes the root context, a variable's name, and its key in the release's Secret. */}}
{{- define "tunery.credential" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: {name: {{ include "tunery.secretName" (first .) | quote }}, key: {{ last . }}}
{{- end }}

{{/* Takes the root context, a variable's name, and the values of an external server. */}}
{{- define "tunery.serverUrl" -}}
{{- $external := last . -}}
{{- if $external.secret -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: {name: {{ $external.secret | quote }}, key: {{ $external.key | quote }}}
{{- else -}}
{{ include "tunery.credential" (list (first .) (index . 1) (index . 1)) }}
{{- end -}}
{{- end }}

{{/* The variables of each of the four services. Takes the root context and the operator's own. */}}
{{- define "tunery.env" -}}
{{- $ := first . -}}
{{ include "tunery.serverUrl" (list $ "TUNERY_BROKER_URL" $.Values.rabbitmq.external) }}
{{- $env := dict "TUNERY_URL" (include "tunery.url" $) "TUNERY_LISTEN_HOST" $.Values.listenHost "TUNERY_LISTEN_PORT" "8470" "TUNERY_LOG_LEVEL" $.Values.logLevel }}
{{- if $.Values.rabbitmq.external.caConfigMap }}
{{- $_ := set $env "TUNERY_BROKER_CA_FILE" "/etc/tunery-broker/ca.crt" }}
{{- end }}
{{- range $name, $value := mergeOverwrite $env (last .) }}
- {name: {{ $name | quote }}, value: {{ $value | quote }}}
{{- end }}
{{- end }}

{{/* No probe runs a program: in a runner, solvers could read that program's environment. */}}
{{- define "tunery.probes" -}}
ports:
  - {name: http, containerPort: 8470}
startupProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 20
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: http}
  periodSeconds: 5
  timeoutSeconds: 5
{{- end }}

{{- define "tunery.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- if .Values.rabbitmq.external.caConfigMap }}
- {name: broker-ca, mountPath: /etc/tunery-broker, readOnly: true}
{{- end }}
{{- end }}

{{- define "tunery.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- with .Values.rabbitmq.external.caConfigMap }}
- {name: broker-ca, configMap: {name: {{ . | quote }}}}
{{- end }}
{{- end }}
