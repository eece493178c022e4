name: Kubernetes

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  helm-test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          cluster_name: kind

      - name: Build the images
        run: |
          docker build -f docker/Dockerfile --target tunery -t tunery:ci .
          docker build -f docker/Dockerfile --target runner -t tunery-runner:ci .
          kind load docker-image tunery:ci tunery-runner:ci

      - name: Install into a restricted namespace
        run: |
          kubectl create namespace tunery
          kubectl label namespace tunery pod-security.kubernetes.io/enforce=restricted
          helm install tunery charts/tunery -n tunery -f .github/kind-values.yaml --wait --timeout 10m

      - name: Tune on the default pool
        run: helm test tunery -n tunery --timeout 15m

      - name: Upgrade, and tune in a solver's image
        run: |
          helm upgrade tunery charts/tunery -n tunery -f .github/kind-values.yaml --set test.pool=alpine --wait
          helm test tunery -n tunery --timeout 15m

      - name: Ask Grafana for a dashboard and its data
        run: |
          password=$(kubectl -n tunery get secret tunery -o jsonpath='{.data.GRAFANA_PASSWORD}' | base64 -d)
          kubectl -n tunery port-forward service/tunery-grafana 3000 &
          grafana() { curl -fsS --retry 10 --retry-connrefused -u "admin:$password" "http://127.0.0.1:3000/api/$1"; }
          grafana dashboards/uid/tunery-job | jq -e '.dashboard.panels | length > 0'
          grafana 'datasources/proxy/uid/prometheus/api/v1/query?query=tunery_job_progress' | jq -e '.data.result | length > 0'

      - name: Show what went wrong
        if: failure()
        run: |
          kubectl -n tunery describe pods
          kubectl -n tunery logs -l app.kubernetes.io/name=tunery --all-containers --prefix --tail=200
