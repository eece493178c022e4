{{- $component := list . "test" }}
{{- if not (hasKey .Values.pools .Values.test.pool) }}
{{- fail (printf "test.pool is %q, but the pools are: %s" .Values.test.pool (keys .Values.pools | sortAlpha | join ", ")) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tunery.metadataOf" $component | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data: {{- (.Files.Glob "files/test/*").AsConfig | nindent 2 }}
---
apiVersion: v1
kind: Pod
metadata:
  {{- include "tunery.metadataOf" $component | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "tunery.pod" (list . 10001 .Values) | nindent 2 }}
  automountServiceAccountToken: false
  restartPolicy: Never
  activeDeadlineSeconds: 900
  containers:
    - name: test
      {{- include "tunery.container" (list . (include "tunery.imageOf" (list . "tunery"))) | nindent 6 }}
      command: [python, /etc/tunery-test/tune.py, {{ .Values.test.pool | quote }}]
      env:
        - {name: TUNERY_URL, value: {{ include "tunery.url" . | quote }}}
        {{- include "tunery.credential" (list . "TUNERY_TOKEN" "TUNERY_TOKEN") | nindent 8 }}
      resources:
        requests: {cpu: 100m, memory: 256Mi}
        limits: {memory: 512Mi}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: job, mountPath: /etc/tunery-test}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: job, configMap: {name: {{ include "tunery.name" . }}-test}}
