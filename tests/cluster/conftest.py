from tests.support.cluster import cluster
from tests.support.servers import broker, database_url

__all__ = ["broker", "cluster", "database_url"]
