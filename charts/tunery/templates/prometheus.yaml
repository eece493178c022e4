{{- if .Values.prometheus.enabled }}
{{- $component := list . "prometheus" }}
{{- $name := print (include "tunery.name" .) "-prometheus" }}
{{- $files := dict "prometheus.yaml" (include "tunery.prometheusSettings" .) "alerts.yaml" (include "tunery.alerts" .) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
data: {{- toYaml $files | nindent 2 }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels: {{- include "tunery.labelsOf" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tunery.labelsOf" $component | nindent 8 }}
      annotations: {tunery/settings: {{ toJson $files | sha256sum | trunc 16 | quote }}}
    spec:
      {{- include "tunery.pod" (list . 65534 .Values) | nindent 6 }}
      serviceAccountName: {{ $name }}
      containers:
        - name: prometheus
          {{- include "tunery.container" (list . .Values.prometheus.image) | nindent 10 }}
          args:
            - --config.file=/etc/prometheus/prometheus.yaml
            - --web.listen-address=:9090
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.time={{ .Values.prometheus.retention }}
            - --storage.tsdb.retention.size={{ div (mul 3 (include "tunery.mebibytes" .Values.prometheus.storage | atoi)) 4 }}MB
          ports:
            - {name: web, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /-/healthy, port: web}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /-/ready, port: web}
          resources: {{ toJson .Values.prometheus.resources }}
          volumeMounts:
            - {name: settings, mountPath: /etc/prometheus}
            - {name: data, mountPath: /prometheus}
      volumes:
        - {name: settings, configMap: {name: {{ $name }}}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {{- include "tunery.claim" (list . .Values.prometheus.storage) | nindent 8 }}
---
{{ include "tunery.service" (list . "prometheus" "web" 9090) }}
{{- end }}
