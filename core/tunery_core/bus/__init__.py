"""The bus: one interface, with an in-process and a RabbitMQ transport."""
