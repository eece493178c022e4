"""What happens to every request before its route is found and its body is read."""

import hashlib
import hmac
import time

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tunery_scheduler.api.errors import refuse

PREFIX = "/v1"

_REQUESTS = Counter("tunery_http_requests", "Answered requests.", ["route", "status"])
_SECONDS = Histogram("tunery_http_request_seconds", "Time until an answer begins.", ["route"])


class RequireToken:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        # Digests are compared, so that the time tells nothing of the token's length either.
        self._digest = hashlib.sha256(token.encode()).digest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["path"].startswith(PREFIX) and not self._is_authorised(scope):
            reason = "the token is missing or wrong; send the header 'Authorization: Bearer $TUNERY_TOKEN'"
            app = refuse(401, reason, headers={"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def _is_authorised(self, scope: Scope) -> bool:
        scheme, _, token = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        matches = hmac.compare_digest(hashlib.sha256(token.strip()).digest(), self._digest)
        return matches and scheme.lower() == b"bearer"


class Measure:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, answered = time.perf_counter(), False

        def count(status: int) -> None:
            route = getattr(scope.get("route"), "name", "none")  # never the path, which anyone can choose
            _REQUESTS.labels(route, status).inc()
            _SECONDS.labels(route).observe(time.perf_counter() - started)

        async def send_and_count(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                count(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, send_and_count)
        finally:
            if not answered:
                count(500)
