"""`python -m tunery_runner`, for a solver's image. Its settings are TUNERY_* environment variables."""

import argparse
import sys

from tunery_core.errors import InputError, TuneryError
from tunery_runner.serve import serve

parser = argparse.ArgumentParser(
    prog="python -m tunery_runner", description="Serve runs from TUNERY_BROKER_URL."
)
parser.add_argument("--port", type=int, help="for /healthz, /readyz and /metrics")
parser.add_argument("--cores", type=int, help="default: all that it may use")
parser.add_argument("--pool", help="the pool that it belongs to")
parser.add_argument("--idle-exit", metavar="TIME", help="end after this long without a run, such as 10m")
try:
    serve(**vars(parser.parse_args()))
except TuneryError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2 if isinstance(error, InputError) else 1)
