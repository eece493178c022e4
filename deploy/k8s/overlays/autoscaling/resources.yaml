# Generated from the chart and values.yaml by `make manifests`.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tunery-default
  namespace: tunery
  labels:
    app.kubernetes.io/name: tunery
    app.kubernetes.io/instance: tunery
    app.kubernetes.io/component: runner
spec:
  scaleTargetRef:
    name: tunery-runner-default
  minReplicaCount: 0
  maxReplicaCount: 10
  pollingInterval: 10
  cooldownPeriod: 300
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 300
  triggers:
  - type: prometheus
    metadata:
      serverAddress: http://tunery-prometheus.tunery.svc:9090
      query: ceil(max(tunery_pool_wanted_cores{installation="tunery/tunery", pool="default"}) / (max(tunery_pool_cores{installation="tunery/tunery", pool="default"}) / max(tunery_pool_runners{installation="tunery/tunery", pool="default"}) > 0 or vector(2))) or 0 * max(tunery_scheduler_active{installation="tunery/tunery"} == 1)
      threshold: '1'
      ignoreNullValues: 'false'
