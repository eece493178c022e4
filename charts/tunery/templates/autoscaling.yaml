{{- range $name, $pool := include "tunery.pools" . | fromYaml }}
{{- if $pool.autoscaling.enabled }}
{{- if gt $pool.autoscaling.minReplicas $pool.autoscaling.maxReplicas }}
{{- fail (printf "pools.%s.autoscaling: minReplicas is above maxReplicas" $name) }}
{{- end }}
{{- $here := printf "installation=%q" (include "tunery.installation" $) }}
{{- $ours := printf "{%s, pool=%q}" $here $name }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "tunery.name" $ }}-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "tunery.labelsOf" (list $ "runner") | nindent 4 }}
spec:
  scaleTargetRef: {name: {{ include "tunery.name" $ }}-runner-{{ $name }}}
  minReplicaCount: {{ $pool.autoscaling.minReplicas }}
  maxReplicaCount: {{ $pool.autoscaling.maxReplicas }}
  pollingInterval: 10
  cooldownPeriod: {{ $pool.autoscaling.cooldownSeconds }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: {{ $pool.autoscaling.cooldownSeconds }}}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ include "tunery.prometheusUrl" $ | quote }}
        # Pods wanted: the cores of waiting and running runs, by the cores that a pod turns out to offer.
        # It is empty while no scheduler works, and KEDA then leaves the pool as it is.
        query: >-
          ceil(max(tunery_pool_wanted_cores{{ $ours }})
          / (max(tunery_pool_cores{{ $ours }}) / max(tunery_pool_runners{{ $ours }}) > 0 or vector({{ $pool.cpus }})))
          or 0 * max(tunery_scheduler_active{ {{- $here -}} } == 1)
        threshold: "1"
        ignoreNullValues: "false"
{{- end }}
{{- end }}
