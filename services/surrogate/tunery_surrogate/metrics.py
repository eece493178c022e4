"""What the surrogate tells Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Counter("tunery_surrogate_requests", "Questions, by how they ended.", ["outcome"])
SECONDS = Histogram(
    "tunery_surrogate_answer_seconds",
    "Time to answer a question.",
    ["kind"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
)
MODELS = Counter("tunery_surrogate_models", "Models that were fitted or found in the cache.", ["source"])
CACHE_BYTES = Gauge("tunery_surrogate_cache_bytes", "Memory held by cached runs and models.")
