"""Settings that come from TUNERY_* environment variables."""

import os
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from tunery_core.errors import InputError

PREFIX = "TUNERY_"
SCHEDULER_PORT = 8470


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **options: Any) -> Self:
        """Read the environment. Options that are not None take its place."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            # The value is left out of the message: it may be a credential.
            problem = error.errors()[0]
            field = str(problem["loc"][0])
            cause = "is not set" if problem["type"] == "missing" else f"is not valid: {problem['msg']}"
            remedy = cls.model_fields[field].description or ""
            raise InputError(f"{PREFIX}{field.upper()} {cause}", remedy) from None


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser()) / "tunery"


class ServiceSettings(EnvironmentSettings):
    broker_url: SecretStr = Field(description="Set it to amqp://USER:PASSWORD@HOST:5672/ (amqps:// for TLS).")
    broker_ca_file: Path | None = None
    data_dir: Path = Field(default_factory=_default_data_dir)
    # Not HOST and PORT: Kubernetes sets TUNERY_PORT in every pod beside a Service named tunery.
    listen_host: str = "127.0.0.1"
    listen_port: int | None = Field(default=None, ge=0, le=65535)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: str) -> str:
        return level.lower()
