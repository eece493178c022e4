from tests.support.runner import bench  # noqa: F401
