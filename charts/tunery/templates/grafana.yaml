{{- if .Values.grafana.enabled }}
{{- $component := list . "grafana" }}
{{- $name := include "tunery.name" . }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
data: {{- (.Files.Glob "files/grafana/*").AsConfig | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "tunery.labelsOf" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tunery.labelsOf" $component | nindent 8 }}
      annotations: {tunery/settings: {{ (.Files.Glob "files/grafana/*").AsConfig | sha256sum | trunc 16 | quote }}}
    spec:
      {{- include "tunery.pod" (list . 472 .Values) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: grafana
          {{- include "tunery.container" (list . .Values.grafana.image) | nindent 10 }}
          env:
            {{- include "tunery.credential" (list . "GF_SECURITY_ADMIN_PASSWORD" "GRAFANA_PASSWORD") | nindent 12 }}
            - {name: PROMETHEUS_URL, value: {{ include "tunery.prometheusUrl" . | quote }}}
            - {name: SCRAPE_INTERVAL, value: {{ .Values.prometheus.scrapeSeconds }}s}
          ports:
            - {name: web, containerPort: 3000}
          readinessProbe:
            httpGet: {path: /api/health, port: web}
          resources: {{ toJson .Values.grafana.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /var/lib/grafana}
            - {name: dashboards, mountPath: /etc/tunery-dashboards}
            - {name: settings, mountPath: /etc/grafana/grafana.ini, subPath: grafana.ini}
            - {name: settings, mountPath: /etc/grafana/provisioning/datasources/tunery.yaml, subPath: datasources.yaml}
            - {name: settings, mountPath: /etc/grafana/provisioning/dashboards/tunery.yaml, subPath: dashboards.yaml}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: data, emptyDir: {}}
        - {name: dashboards, configMap: {name: {{ $name }}-dashboards}}
        - {name: settings, configMap: {name: {{ $name }}-grafana}}
---
{{ include "tunery.service" (list . "grafana" "web" 3000) }}
{{- end }}
