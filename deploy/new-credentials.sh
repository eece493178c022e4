#!/bin/sh
# Prints new credentials as NAME=VALUE lines, for Compose's .env or `kubectl create secret generic --from-env-file`.
# The argument is what the names of the release's Services start with.
set -eu
name=${1:-tunery}

random() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }
broker=$(random)
database=$(random)

cat <<END
TUNERY_TOKEN=$(random)
RABBITMQ_PASSWORD=$broker
POSTGRES_PASSWORD=$database
GRAFANA_PASSWORD=$(random)
TUNERY_BROKER_URL=amqp://tunery:$broker@$name-rabbitmq:5672/
TUNERY_DATABASE_URL=postgresql://tunery:$database@$name-postgresql:5432/tunery
END
