# Bundled servers, with all that a pool can set.
images: {registry: registry.example.org/team, tag: "1.2", pullSecrets: [registry]}
storageClass: fast
poolDefaults:
  nodeSelector: {tunery/timing: exact}
pools:
  default: {replicas: 0}
  cadical:
    image: example.org/cadical:2
    user: 1000
    cpus: 8
    memory: 16Gi
    ramDisk: 1536Mi
    instances: {claim: library, path: /data/library}
    env: {GRB_LICENSE_FILE: /data/library/gurobi.lic}
    tolerations: [{key: tunery, operator: Exists, effect: NoSchedule}]
    egress: [{to: [{ipBlock: {cidr: 192.0.2.7/32}}], ports: [{port: 41954}]}]
    autoscaling: {enabled: true, maxReplicas: 40}
scheduler:
  env: {TUNERY_MAX_OPEN_JOBS: "50"}
prometheus:
  alertmanagers: ["alertmanager.example.org:9093"]
ingress: {enabled: true, host: tunery.example.org, className: traefik}
