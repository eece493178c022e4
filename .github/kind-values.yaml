# Small enough for one node with four CPUs.
images: {tag: ci}
poolDefaults: {cpus: 1, memory: 512Mi, ramDisk: 128Mi}
pools:
  alpine: {image: "docker.io/library/alpine:3"}
scheduler: &small
  resources:
    requests: {cpu: 50m}
surrogate: *small
analyzer: *small
rabbitmq: *small
postgresql: *small
