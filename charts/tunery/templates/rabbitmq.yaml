{{- if not .Values.rabbitmq.external.secret }}
{{- $component := list . "rabbitmq" }}
{{- /* RabbitMQ would otherwise budget for the node's memory. */}}
{{- $settings := printf "total_memory_available_override_value = %d\n" (mul 1048576 (include "tunery.mebibytes" .Values.rabbitmq.resources.limits.memory | atoi)) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
data:
  20-tunery.conf: {{ $settings | quote }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  serviceName: {{ include "tunery.name" . }}-rabbitmq
  replicas: 1
  selector:
    matchLabels: {{- include "tunery.labelsOf" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tunery.labelsOf" $component | nindent 8 }}
    spec:
      {{- include "tunery.pod" (list . 999 .Values) | nindent 6 }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: rabbitmq
          {{- include "tunery.container" (list . .Values.rabbitmq.image) | nindent 10 }}
          env:
            - {name: RABBITMQ_NODENAME, value: rabbit@localhost}
            - {name: RABBITMQ_DEFAULT_USER, value: tunery}
            {{- include "tunery.credential" (list . "RABBITMQ_DEFAULT_PASS" "RABBITMQ_PASSWORD") | nindent 12 }}
          ports:
            - {name: amqp, containerPort: 5672}
          readinessProbe:
            tcpSocket: {port: amqp}
            periodSeconds: 5
          resources: {{ toJson .Values.rabbitmq.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: home, mountPath: /var/lib/rabbitmq}
            - {name: data, mountPath: /var/lib/rabbitmq/mnesia}
            - {name: settings, mountPath: /etc/rabbitmq/conf.d/20-tunery.conf, subPath: 20-tunery.conf}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: home, emptyDir: {}}
        - {name: settings, configMap: {name: {{ include "tunery.name" . }}-rabbitmq}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {{- include "tunery.claim" (list . .Values.rabbitmq.storage) | nindent 8 }}
---
{{ include "tunery.service" (list . "rabbitmq" "amqp" 5672) }}
{{- end }}
