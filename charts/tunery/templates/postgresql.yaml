{{- if not .Values.postgresql.external.secret }}
{{- $component := list . "postgresql" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "tunery.metadataOf" $component | nindent 2 }}
spec:
  serviceName: {{ include "tunery.name" . }}-postgresql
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
        - name: postgresql
          {{- include "tunery.container" (list . .Values.postgresql.image) | nindent 10 }}
          env:
            # Named, so that the data is on the volume in any major version, and a newer one refuses it.
            - {name: PGDATA, value: /var/lib/postgresql/tunery}
            - {name: POSTGRES_USER, value: tunery}
            - {name: POSTGRES_DB, value: tunery}
            {{- include "tunery.credential" (list . "POSTGRES_PASSWORD" "POSTGRES_PASSWORD") | nindent 12 }}
          ports:
            - {name: postgresql, containerPort: 5432}
          readinessProbe:
            # Over TCP, because the server that initialises the data listens only on its socket.
            exec:
              command: [pg_isready, --host=127.0.0.1, --port=5432, --username=tunery]
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.postgresql.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: data, mountPath: /var/lib/postgresql}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: socket, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {{- include "tunery.claim" (list . .Values.postgresql.storage) | nindent 8 }}
---
{{ include "tunery.service" (list . "postgresql" "postgresql" 5432) }}
{{- end }}
