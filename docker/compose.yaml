# (umask 077; set -C; deploy/new-credentials.sh > docker/.env)
# docker compose -f docker/compose.yaml up --build
name: tunery

x-environment: &environment
  TUNERY_URL: http://scheduler:8470
  TUNERY_BROKER_URL: amqp://tunery:${RABBITMQ_PASSWORD:?write docker/.env with deploy/new-credentials.sh}@rabbitmq:5672/

x-service: &service
  image: tunery:0.1.0
  pull_policy: never
  environment: *environment
  depends_on: [rabbitmq, scheduler]
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [services]

services:
  scheduler:
    <<: *service
    build: {context: .., dockerfile: docker/Dockerfile, target: tunery}
    pull_policy: build
    command: [serve, scheduler]
    environment:
      <<: *environment
      TUNERY_TOKEN: ${TUNERY_TOKEN:?}
      TUNERY_DATABASE_URL: postgresql://tunery:${POSTGRES_PASSWORD:?}@postgresql:5432/tunery
    depends_on: [rabbitmq, postgresql]
    ports: ["127.0.0.1:8470:8470"]
    volumes: ["scheduler:/var/lib/tunery"]
    networks: [default, services]

  runner:
    <<: *service
    command: [serve, runner]
    init: false # solvers could read the broker's URL from an init process
    environment:
      <<: *environment
      TUNERY_RAM_DIR: /var/tunery-ram
    tmpfs: [/tmp, "/var/tunery-ram:exec,size=1g,mode=1777"]

  surrogate:
    <<: *service
    command: [serve, surrogate]

  analyzer:
    <<: *service
    command: [serve, analyzer]

  rabbitmq:
    image: docker.io/library/rabbitmq:4.2
    restart: unless-stopped
    environment:
      RABBITMQ_NODENAME: rabbit@localhost
      RABBITMQ_DEFAULT_USER: tunery
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?}
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    networks: [services]

  postgresql:
    image: docker.io/library/postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: tunery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgresql:/var/lib/postgresql"]

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../charts/tunery/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    networks: [default, services]

  grafana:
    image: docker.io/grafana/grafana:12.2.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      PROMETHEUS_URL: http://prometheus:9090
      SCRAPE_INTERVAL: 10s
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../charts/tunery/files/dashboards:/etc/tunery-dashboards:ro
      - ../charts/tunery/files/grafana/grafana.ini:/etc/grafana/grafana.ini:ro
      - ../charts/tunery/files/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/tunery.yaml:ro
      - ../charts/tunery/files/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/tunery.yaml:ro

networks:
  # The runners' only network: it has no way out, and the database is not on it.
  services: {internal: true}

volumes:
  scheduler:
  rabbitmq:
  postgresql:
  prometheus:
