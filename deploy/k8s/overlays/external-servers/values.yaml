existingSecret: tunery
prometheus: {enabled: false}
grafana: {enabled: false}
rabbitmq:
  external: {secret: tunery-rabbitmq}
postgresql:
  external: {secret: tunery-postgresql}
