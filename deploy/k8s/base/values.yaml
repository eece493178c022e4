existingSecret: tunery
prometheus: {enabled: false}
grafana: {enabled: false}
