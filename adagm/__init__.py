"""Scored keyphrases for a document: those in the text and those it only implies."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from adagm.errors import (
    AdagmError,
    BundleError,
    DeviceError,
    DocumentError,
    OptionError,
    ServiceError,
    ThesaurusError,
)
from adagm.results import Document, Keyphrase, Metrics, Notice, Result, Span, Subject

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports to its makers

if TYPE_CHECKING:
    from adagm.client import Client
    from adagm.collection.themes import Theme, Themes, find_themes
    from adagm.generator import KeyphraseGenerator
else:

    def __getattr__(name: str) -> Any:
        """A client need not load ONNX Runtime, nor a generator httpx."""
        modules = {"Client": "adagm.client", "KeyphraseGenerator": "adagm.generator"}
        modules |= dict.fromkeys(("find_themes", "Theme", "Themes"), "adagm.collection.themes")
        if name not in modules:
            raise AttributeError(f"module 'adagm' has no attribute '{name}'")
        return getattr(import_module(modules[name]), name)


__all__ = [
    "AdagmError",
    "BundleError",
    "Client",
    "DeviceError",
    "Document",
    "DocumentError",
    "Keyphrase",
    "KeyphraseGenerator",
    "Metrics",
    "Notice",
    "OptionError",
    "Result",
    "ServiceError",
    "Span",
    "Subject",
    "Theme",
    "Themes",
    "ThesaurusError",
    "find_themes",
]
