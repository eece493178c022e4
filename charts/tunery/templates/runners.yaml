{{- range $name, $pool := include "tunery.pools" . | fromYaml }}
{{- $labels := include "tunery.labelsOf" (list $ "runner") | fromYaml | merge (dict "tunery/pool" $name) }}
{{- $memory := include "tunery.mebibytes" $pool.memory | atoi }}
{{- $ramDisk := include "tunery.mebibytes" $pool.ramDisk | atoi }}
{{- /* The runner's own memory, and that of the process that watches each run. */}}
{{- $own := add 128 (mul 16 $pool.cpus) }}
{{- /* Requests equal to limits, in every container, let the static CPU manager give the pod its own cores. */}}
{{- $size := dict "cpu" (toString $pool.cpus) "memory" (printf "%dMi" (add $memory $ramDisk $own)) }}
{{- $resources := dict "requests" $size "limits" $size }}
{{- $env := dict "TUNERY_POOL" $name "TUNERY_RAM_DIR" "/var/tunery-ram" "TUNERY_MEMORY" (printf "%dMiB" $memory) "TUNERY_CACHE_SIZE" (printf "%dMiB" (div $ramDisk 2)) "HOME" "/tmp" }}
{{- with $pool.image }}{{ $_ := set $env "TUNERY_IMAGE" . }}{{ end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "tunery.name" $ }}-runner-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  {{- if not $pool.autoscaling.enabled }}
  replicas: {{ $pool.replicas }}
  {{- end }}
  # A pool may fill its nodes, which leaves no room for a surplus pod.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{ toJson $labels }}
      annotations:
        # An evicted runner hands its runs back, and its volumes are caches.
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      {{- include "tunery.pod" (list $ $pool.user $pool) | nindent 6 }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      {{- if $pool.image }}
      initContainers:
        - name: copy-runner
          {{- include "tunery.container" (list $ (include "tunery.imageOf" (list $ "tunery-runner"))) | nindent 10 }}
          command: [cp, -R, /opt/tunery-runner/., /runner-copy]
          resources: {{ toJson $resources }}
          volumeMounts:
            - {name: runner, mountPath: /runner-copy}
      {{- end }}
      containers:
        - name: runner
          {{- include "tunery.container" (list $ ($pool.image | default (include "tunery.imageOf" (list $ "tunery")))) | nindent 10 }}
          command: [{{ if $pool.image }}/opt/tunery-runner/bin/{{ end }}python, -I, -m, tunery_runner]
          env: {{- include "tunery.env" (list $ (mergeOverwrite $env $pool.env)) | nindent 12 }}
          {{- include "tunery.probes" $ | nindent 10 }}
          resources: {{ toJson $resources }}
          volumeMounts:
            {{- include "tunery.mounts" $ | nindent 12 }}
            - {name: ram, mountPath: /var/tunery-ram}
            {{- if $pool.image }}
            - {name: runner, mountPath: /opt/tunery-runner, readOnly: true}
            {{- end }}
            {{- if $pool.instances.claim }}
            - {name: instances, mountPath: {{ $pool.instances.path | quote }}, readOnly: true}
            {{- end }}
      volumes:
        {{- include "tunery.volumes" $ | nindent 8 }}
        - name: ram
          emptyDir: {medium: Memory, sizeLimit: {{ $pool.ramDisk }}}
        {{- if $pool.image }}
        - {name: runner, emptyDir: {}}
        {{- end }}
        {{- with $pool.instances.claim }}
        - name: instances
          persistentVolumeClaim: {claimName: {{ . | quote }}, readOnly: true}
        {{- end }}
{{- end }}
