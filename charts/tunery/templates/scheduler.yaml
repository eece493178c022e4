{{- $component := list . "scheduler" }}
{{- $imagePools := dict }}
{{- range $name, $pool := include "tunery.pools" . | fromYaml }}
{{- /* Of several pools with one image, "default" wins, and else the first by name. */}}
{{- if and $pool.image (or (eq $name "default") (not (hasKey $imagePools $pool.image))) }}
{{- $_ := set $imagePools $pool.image $name }}
{{- end }}
{{- end }}
{{- $env := dict "TUNERY_DATA_DIR" "/var/lib/tunery" "TUNERY_IMAGE_POOLS" (toJson $imagePools) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  # One scheduler works at a time, and migrates the database when it starts.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "tunery.labelsOf" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tunery.labelsOf" $component | nindent 8 }}
    spec:
      {{- include "tunery.pod" (list . 10001 .Values) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: scheduler
          {{- include "tunery.container" (list . (include "tunery.imageOf" (list . "tunery"))) | nindent 10 }}
          command: [tunery, serve, scheduler]
          env:
            {{- include "tunery.credential" (list . "TUNERY_TOKEN" "TUNERY_TOKEN") | nindent 12 }}
            {{- include "tunery.serverUrl" (list . "TUNERY_DATABASE_URL" .Values.postgresql.external) | nindent 12 }}
            {{- include "tunery.env" (list . (mergeOverwrite $env .Values.scheduler.env)) | nindent 12 }}
          {{- include "tunery.probes" . | nindent 10 }}
          resources: {{ toJson .Values.scheduler.resources }}
          volumeMounts:
            {{- include "tunery.mounts" . | nindent 12 }}
            - {name: data, mountPath: /var/lib/tunery}
      volumes:
        {{- include "tunery.volumes" . | nindent 8 }}
        - name: data
          persistentVolumeClaim: {claimName: {{ include "tunery.name" . }}-scheduler}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "tunery.metadataOf" $component | nindent 2 }}
  annotations: {helm.sh/resource-policy: keep}
spec: {{- include "tunery.claim" (list . .Values.scheduler.storage) | nindent 2 }}
---
{{ include "tunery.service" (list . "scheduler" "http" 8470) }}
  # It is unready while the broker is away, when runners must still fetch files and users want to know why.
  publishNotReadyAddresses: true
