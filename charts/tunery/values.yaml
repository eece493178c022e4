images:
  # Where the two images of docker/Dockerfile were pushed, such as registry.example.org/team.
  registry: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# A Secret made from the output of deploy/new-credentials.sh. Without one, the chart generates the credentials.
# Needed wherever the chart is rendered without a cluster, as by Argo CD.
existingSecret: ""

logLevel: info
# "::" in an IPv6-only cluster.
listenHost: 0.0.0.0
# Default: the cluster's.
storageClass: ""
# For every pod but the runners.
nodeSelector: {}
tolerations: []

scheduler:
  # Uploaded instances and solvers.
  storage: 20Gi
  # More TUNERY_* settings, by name.
  env: {}
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}

surrogate:
  replicas: 1
  env: {}
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}

analyzer:
  replicas: 1
  env: {}
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 2Gi}

# Runner pools, by name. Each may set any key of poolDefaults.
pools:
  default: {}

poolDefaults:
  # A solver's image, unchanged: the runner is copied into the pod. Jobs whose target.image is this go to the pool.
  # Default: Tunery's image, which has Python, HiGHS and SCIP.
  image: ""
  # The user and group of the runner and its solvers.
  user: 10001
  replicas: 1
  # Whole CPUs per pod. Two hyperthreads of one core take one run.
  cpus: 2
  # What a pod's runs may use together.
  memory: 4Gi
  # A volume in RAM: half caches files, half holds the runs' folders. It is added to the pod's memory limit.
  ramDisk: 1Gi
  # A PersistentVolumeClaim with instances, mounted read-only, for `tunery submit --shared PATH`.
  instances:
    claim: ""
    path: /instances
  # For the runner. Solvers see only its allow list, which includes *_LICENSE_FILE.
  env: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  runtimeClassName: ""
  # NetworkPolicy egress rules, such as for a licence server.
  egress: []
  # Needs KEDA. Takes the place of replicas.
  autoscaling:
    enabled: false
    minReplicas: 0
    maxReplicas: 10
    # How long idle pods stay.
    cooldownSeconds: 300

rabbitmq:
  image: docker.io/library/rabbitmq:4.2
  storage: 4Gi
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  # Naming a Secret that holds an amqp:// or amqps:// URL turns the bundled server off.
  external:
    secret: ""
    key: url
    # The network policies open these, so one must be the URL's.
    ports: [5671, 5672]
    # A ConfigMap whose key ca.crt holds the certificates to trust.
    caConfigMap: ""

postgresql:
  image: docker.io/library/postgres:18
  storage: 10Gi
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
  # Naming a Secret that holds a postgresql:// URL turns the bundled server off.
  external:
    secret: ""
    key: url

prometheus:
  enabled: true
  image: docker.io/prom/prometheus:v3.5.0
  storage: 4Gi
  retention: 15d
  scrapeSeconds: 10
  # HOST:PORT of each Alertmanager.
  alertmanagers: []
  # Your own Prometheus, for KEDA and the bundled Grafana. Default: the bundled one.
  url: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

grafana:
  enabled: true
  image: docker.io/grafana/grafana:12.2.0
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}

# For a monitoring stack that you already have.
monitoring:
  # A ServiceMonitor and a PrometheusRule.
  operator:
    enabled: false
    # What your Prometheus selects them by.
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboards:
    enabled: false
    labels: {grafana_dashboard: "1"}

networkPolicy:
  enabled: true
  # Peers that may reach the API, besides this release's pods. Default: all; the API needs its token.
  apiFrom: []
  # Peers that may read metrics, with monitoring.operator.enabled.
  metricsFrom:
    - namespaceSelector: {}
      podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}
  # Peers that may query the bundled Prometheus, if a pool autoscales.
  autoscalerFrom:
    - namespaceSelector: {}
      podSelector: {matchLabels: {app: keda-operator}}

ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # Turn it off only if TLS ends before the ingress: every request carries the token.
  tls: true
  # Default: the release's name and -tls.
  tlsSecret: ""

test:
  # The pool on which `helm test` tunes.
  pool: default
