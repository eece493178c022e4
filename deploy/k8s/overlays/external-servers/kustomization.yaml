# Generated from the chart and values.yaml by `make manifests`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../base
patches:
- target:
    kind: NetworkPolicy
    name: tunery-from-workers
  patch: |
    - op: remove
      path: /spec/egress/2/to
    - op: replace
      path: /spec/egress/2/ports
      value:
      - port: 5671
      - port: 5672
- target:
    kind: NetworkPolicy
    name: tunery-to-rabbitmq
  patch: |
    $patch: delete
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: tunery-to-rabbitmq
- target:
    kind: NetworkPolicy
    name: tunery-to-postgresql
  patch: |
    $patch: delete
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: tunery-to-postgresql
- target:
    kind: ConfigMap
    name: tunery-rabbitmq
  patch: |
    $patch: delete
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tunery-rabbitmq
- target:
    kind: Service
    name: tunery-postgresql
  patch: |
    $patch: delete
    apiVersion: v1
    kind: Service
    metadata:
      name: tunery-postgresql
- target:
    kind: Service
    name: tunery-rabbitmq
  patch: |
    $patch: delete
    apiVersion: v1
    kind: Service
    metadata:
      name: tunery-rabbitmq
- target:
    kind: Deployment
    name: tunery-runner-default
  patch: |
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/name
      value: tunery-rabbitmq
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/key
      value: url
- target:
    kind: Deployment
    name: tunery-scheduler
  patch: |
    - op: replace
      path: /spec/template/spec/containers/0/env/1/valueFrom/secretKeyRef/name
      value: tunery-postgresql
    - op: replace
      path: /spec/template/spec/containers/0/env/1/valueFrom/secretKeyRef/key
      value: url
    - op: replace
      path: /spec/template/spec/containers/0/env/2/valueFrom/secretKeyRef/name
      value: tunery-rabbitmq
    - op: replace
      path: /spec/template/spec/containers/0/env/2/valueFrom/secretKeyRef/key
      value: url
- target:
    kind: Deployment
    name: tunery-surrogate
  patch: |
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/name
      value: tunery-rabbitmq
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/key
      value: url
- target:
    kind: Deployment
    name: tunery-analyzer
  patch: |
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/name
      value: tunery-rabbitmq
    - op: replace
      path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/key
      value: url
- target:
    kind: StatefulSet
    name: tunery-postgresql
  patch: |
    $patch: delete
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tunery-postgresql
- target:
    kind: StatefulSet
    name: tunery-rabbitmq
  patch: |
    $patch: delete
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tunery-rabbitmq
