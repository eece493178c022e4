"""RabbitMQ, PostgreSQL and the four services on loopback, with no Docker and no privileges."""
