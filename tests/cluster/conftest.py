from tests.support.servers import broker, database_url

__all__ = ["broker", "database_url"]
