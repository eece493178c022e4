{{- range $role := list "surrogate" "analyzer" }}
{{- $component := list $ $role }}
{{- $values := get $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels: {{- include "tunery.labelsOf" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tunery.labelsOf" $component | nindent 8 }}
    spec:
      {{- include "tunery.pod" (list $ 10001 $.Values) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: {{ $role }}
          {{- include "tunery.container" (list $ (include "tunery.imageOf" (list $ "tunery"))) | nindent 10 }}
          command: [tunery, serve, {{ $role }}]
          env: {{- include "tunery.env" (list $ $values.env) | nindent 12 }}
          {{- include "tunery.probes" $ | nindent 10 }}
          resources: {{ toJson $values.resources }}
          volumeMounts: {{- include "tunery.mounts" $ | nindent 12 }}
      volumes: {{- include "tunery.volumes" $ | nindent 8 }}
{{- end }}
