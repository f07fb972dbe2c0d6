"""Every setting is an `ADAGM_*` variable and, except for the key, a flag of `adagm serve`."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ADAGM_", env_ignore_empty=True, allow_inf_nan=False
    )

    model: Path | None = Field(
        default=None, description="A bundle's folder. Default: the shipped model."
    )
    thesaurus: Annotated[dict[str, Path], NoDecode] = Field(
        default={},
        description="NAME=PATH of an index or a thesaurus file. Repeat it, or join them by commas.",
    )
    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port; 0 takes a free one.")
    device: Literal["auto", "cpu", "cuda"] = Field(default="auto", description="auto, cpu or cuda.")
    workers: int = Field(
        default=1, ge=1, description="Processes, each with its own copy of the model."
    )
    threads: int | None = Field(
        default=None,
        ge=1,
        description="Inference threads a worker. Default: its share of the cores, up to 4.",
    )
    batch_tokens: int | None = Field(
        default=None,
        ge=1,
        description="Padded tokens a batch; 1 turns batching off. Default: by device.",
    )
    gpu_memory_mb: int = Field(
        default=2048, ge=128, description="The cap on a worker's CUDA arenas."
    )
    max_document_chars: int = Field(default=1_000_000, ge=1, description="The longest document.")
    max_batch_documents: int = Field(default=256, ge=1, description="The most documents a request.")
    max_body_bytes: int = Field(default=8 * 2**20, ge=1, description="The largest request body.")
    max_queue_chars: int = Field(
        default=2_000_000,
        ge=1,
        description="Work that a worker admits, in characters times decoding cost.",
    )
    max_wait_seconds: float = Field(
        default=0.75, gt=0, description="Refuse requests while their expected wait is longer."
    )
    deadline_seconds: float = Field(default=30, gt=0, description="Time for an admitted request.")
    body_seconds: float = Field(
        default=10, gt=0, description="Time for a request's headers to arrive, and for its body."
    )
    drain_seconds: int = Field(
        default=0, ge=0, description="How long the socket stays open after SIGTERM."
    )
    stuck_seconds: float = Field(
        default=10,
        gt=0,
        description="A worker this long silent is unhealthy; at twice this it is replaced.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="'warning' turns the access log off."
    )
    api_key: SecretStr | None = None

    @field_validator("thesaurus", mode="before")
    @classmethod
    def _split_names(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        pairs = [pair.strip().partition("=") for pair in re.split(r",(?=[^,/\\]*=)", given)]
        if not all(re.fullmatch(r"\w[\w.-]*", name) and path for name, _, path in pairs):
            raise ValueError("should be NAME=PATH, with a name of letters, digits, '-' and '.'")
        if len({name for name, _, _ in pairs}) < len(pairs):
            raise ValueError("two have the same name")
        return {name: Path(path).expanduser() for name, _, path in pairs}

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_links(cls, port: object) -> object:
        """Kubernetes gives every pod ADAGM_PORT=tcp://... once a Service is named adagm."""
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port
