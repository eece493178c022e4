"""HTTP with the token, patience for a scheduler that restarts, and errors in words."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from pydantic import Field, HttpUrl, SecretStr, ValidationError

from tunery_core.errors import InputError, TuneryError
from tunery_core.service.settings import SCHEDULER_PORT, EnvironmentSettings
from tunery_proto.api import Refusal
from tunery_proto.base import Document

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 900.0
# Until the scheduler has answered once, the address is more likely wrong than the scheduler away.
_FIRST_PATIENCE_SECONDS = 3.0
_STARTING_PATIENCE_SECONDS = 60.0
_PASSING = (502, 503, 504)


class UnreachableError(TuneryError):
    """The scheduler does not answer, or cannot work just now."""

    def __init__(self, message: str, answered: bool) -> None:
        super().__init__(message)
        self.answered = answered


class RefusedError(InputError):
    """The scheduler found the request wrong."""

    def __init__(self, status: int, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.status = status


class _Settings(EnvironmentSettings):
    url: HttpUrl = Field(
        default=HttpUrl(f"http://127.0.0.1:{SCHEDULER_PORT}"),
        description="Write http://HOST:PORT or https://HOST.",
    )
    token: SecretStr = Field(
        description="Set it to the scheduler's token. After `make up`: . .local/cluster/env"
    )


class Session:
    """Its requests may be repeated, so only those go through it that do no harm twice."""

    def __init__(self, url: str | None, token: str | None, patience: float) -> None:
        settings = _Settings.load(url=url, token=token)
        self.url = str(settings.url).rstrip("/")
        secret = settings.token.get_secret_value().strip()
        if not secret or not secret.isprintable():
            raise InputError("TUNERY_TOKEN is blank or holds a control character", "Copy it again.")
        self._patience = patience
        self._was_reached = False
        self.http = httpx.Client(
            base_url=f"{self.url}/v1",
            headers={b"Authorization": f"Bearer {secret}".encode()},
            timeout=httpx.Timeout(600, connect=10),
        )

    def patiently[T](self, attempt: Callable[[], T]) -> T:
        started, pause, has_warned = time.monotonic(), 0.1, False
        while True:
            try:
                return attempt()
            except UnreachableError as error:
                early = _STARTING_PATIENCE_SECONDS if error.answered else _FIRST_PATIENCE_SECONDS
                if time.monotonic() - started >= min(
                    self._patience, self._patience if self._was_reached else early
                ):
                    raise
                if not has_warned and (self._was_reached or error.answered):
                    has_warned = True
                    log.warning("%s; trying again", str(error).partition("\n")[0])
            time.sleep(pause := min(1.5 * pause, 2))

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        """One attempt."""
        try:
            with self.http.stream(method, path, **options) as response:
                if not response.is_success:
                    raise self._error(response)
                self._was_reached = True
                yield response
        except httpx.TransportError as error:
            cause = f"cannot reach the scheduler at {self.url}: {str(error) or type(error).__name__}"
            raise UnreachableError(f"{cause}\nCheck TUNERY_URL, and that it is running.", False) from None

    def once(self, method: str, path: str, body: Document | None = None, **options: Any) -> bytes:
        if body is not None:
            options["content"] = body.model_dump_json()
            options["headers"] = {**options.get("headers", {}), "Content-Type": "application/json"}
        with self.stream(method, path, **options) as response:
            return response.read()

    def ask[D: Document](
        self, model: type[D], method: str, path: str, body: Document | None = None, **options: Any
    ) -> D:
        return self.parse(model, self.patiently(lambda: self.once(method, path, body, **options)))

    def parse[D: Document](self, model: type[D], text: bytes | str) -> D:
        try:
            # A newer scheduler may say more.
            return model.model_validate_json(text, extra="ignore")
        except ValidationError:
            raise TuneryError(f"{self.url} does not answer like a Tunery scheduler of this version") from None

    def download(self, path: str, destination: Path, **options: Any) -> None:
        def attempt() -> None:
            with self.stream("GET", path, **options) as response, destination.open("wb") as file:
                file.writelines(response.iter_bytes())

        self.patiently(attempt)

    def _error(self, response: httpx.Response) -> TuneryError:
        status = response.status_code
        reason = f"{self.url} answered {status} {response.reason_phrase}"
        with suppress(ValidationError):
            complaints = Refusal.model_validate_json(response.read()).detail
            places = (".".join(map(str, complaint.loc[1:])) for complaint in complaints)
            reason = "\n".join(
                f"{at}: {each.msg}" if at else each.msg for at, each in zip(places, complaints, strict=True)
            )
        if status in _PASSING:
            return UnreachableError(reason, True)
        if status == 401:
            return RefusedError(
                status, f"the scheduler at {self.url} refuses the token", "Check TUNERY_TOKEN."
            )
        if status == 413:
            remedy = (
                "The scheduler limits a job by TUNERY_MAX_BODY_BYTES, and a file by TUNERY_MAX_BLOB_BYTES."
            )
            return RefusedError(status, "the request is too large", remedy)
        return (
            RefusedError(status, reason)
            if response.is_client_error and status != 429
            else TuneryError(reason)
        )
