"""The scheduler's settings."""

from urllib.parse import urlsplit

from pydantic import ByteSize, Field, HttpUrl, Json, SecretStr, field_validator

from tunery_core.service.settings import SCHEDULER_PORT, ServiceSettings

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class SchedulerSettings(ServiceSettings):
    token: SecretStr = Field(
        description="Whoever has it may run commands on the runners. Make one with: openssl rand -hex 32"
    )
    database_url: SecretStr = Field(description="Set it to postgresql://USER:PASSWORD@HOST:5432/DATABASE.")
    url: HttpUrl | None = Field(default=None, description="Give the address at which runners reach this.")
    max_body_bytes: ByteSize = ByteSize(64 * 2**20)
    max_blob_bytes: ByteSize = ByteSize(8 * 2**30)
    max_open_jobs: int = Field(default=1000, ge=1)
    image_pools: Json[dict[str, str]] | dict[str, str] = Field(
        default={}, description='Write {"IMAGE": "POOL"}.'
    )

    @field_validator("token")
    @classmethod
    def _is_not_blank(cls, token: SecretStr) -> SecretStr:
        if not (stripped := token.get_secret_value().strip()):
            raise ValueError("it is blank")
        return SecretStr(stripped)

    @property
    def port(self) -> int:
        """A URL on this machine says which port is meant."""
        if self.listen_port is not None:
            return self.listen_port
        url = urlsplit(str(self.url or ""))
        return url.port if url.port and url.hostname in _LOOPBACK else SCHEDULER_PORT
