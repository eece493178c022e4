existingSecret: tunery
poolDefaults:
  autoscaling: {enabled: true}
