{{- if not .Values.existingSecret }}
{{- $name := include "tunery.name" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- $data := dict }}
{{- range list "TUNERY_TOKEN" "RABBITMQ_PASSWORD" "POSTGRES_PASSWORD" "GRAFANA_PASSWORD" }}
{{- $_ := set $data . (get $kept . | b64dec | default (randAlphaNum 48)) }}
{{- end }}
{{- $_ := set $data "TUNERY_BROKER_URL" (printf "amqp://tunery:%s@%s-rabbitmq:5672/" (urlquery $data.RABBITMQ_PASSWORD) $name) }}
{{- $_ := set $data "TUNERY_DATABASE_URL" (printf "postgresql://tunery:%s@%s-postgresql:5432/tunery" (urlquery $data.POSTGRES_PASSWORD) $name) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tunery.releaseLabels" . | nindent 4 }}
  annotations:
    # The volumes outlive the release, and the servers' data holds these passwords.
    helm.sh/resource-policy: keep
data:
  {{- range $key, $value := $data }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
