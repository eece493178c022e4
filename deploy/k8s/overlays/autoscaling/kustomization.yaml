# Generated from the chart and values.yaml by `make manifests`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../overlays/monitoring
- resources.yaml
patches:
- target:
    kind: NetworkPolicy
    name: tunery-to-prometheus
  patch: |
    - op: replace
      path: /spec/ingress/0/from
      value:
      - podSelector:
          matchExpressions:
          - key: app.kubernetes.io/component
            operator: In
            values:
            - grafana
          matchLabels:
            app.kubernetes.io/instance: tunery
            app.kubernetes.io/name: tunery
      - namespaceSelector: {}
        podSelector:
          matchLabels:
            app: keda-operator
- target:
    kind: Deployment
    name: tunery-runner-default
  patch: |
    - op: remove
      path: /spec/replicas
