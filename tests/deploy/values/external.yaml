# Servers and monitoring that the operator already has.
rabbitmq:
  external: {secret: broker, caConfigMap: broker-ca}
postgresql:
  external: {secret: database, key: uri}
prometheus: {enabled: false, url: "http://prometheus.example.org:9090"}
grafana: {enabled: false}
monitoring:
  operator: {enabled: true, labels: {release: stack}}
  dashboards: {enabled: true}
poolDefaults:
  autoscaling: {enabled: true}
networkPolicy:
  apiFrom: [{namespaceSelector: {}, podSelector: {matchLabels: {app: gateway}}}]
