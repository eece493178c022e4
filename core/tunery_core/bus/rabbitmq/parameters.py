"""From a broker's URL to pika's connection parameters."""

import ssl
from pathlib import Path
from urllib.parse import urlsplit

from pika import SSLOptions, URLParameters

from tunery_core.errors import InputError

_HEARTBEAT_SECONDS = 15
_FORM = "Write amqp://USER:PASSWORD@HOST:5672/ (amqps:// for TLS), with special characters percent-encoded."


def connection_parameters(url: str, name: str, ca_file: Path | None) -> URLParameters:
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("amqp", "amqps") or not parts.hostname:
            raise ValueError(parts.scheme)
        parameters = URLParameters(url)
    except ValueError, TypeError, SyntaxError, OSError:
        # The library's message may quote the password.
        raise InputError("TUNERY_BROKER_URL is not a broker's URL", _FORM) from None
    if ca_file:
        if parts.scheme != "amqps":
            raise InputError("TUNERY_BROKER_CA_FILE is set, but TUNERY_BROKER_URL does not use TLS", _FORM)
        try:
            parameters.ssl_options = SSLOptions(ssl.create_default_context(cafile=ca_file))
        except OSError as error:
            raise InputError(f"cannot read certificates: {error}", "Give a PEM file.", file=ca_file) from None
    if parameters.heartbeat is None:
        parameters.heartbeat = _HEARTBEAT_SECONDS
    parameters.client_properties = {"connection_name": f"tunery {name}"}
    return parameters
