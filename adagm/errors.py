"""The errors that a user can cause or cure. Each message names the cause."""


class AdagmError(Exception):
    """Base of every error that adagm raises on purpose."""


class BundleError(AdagmError):
    """A bundle or checkpoint is missing, damaged or newer than this release."""


class DeviceError(AdagmError):
    """The requested device cannot run the model."""


class DocumentError(AdagmError, ValueError):
    """A document cannot be tagged, for instance because it is blank."""


class OptionError(AdagmError, ValueError):
    """An option is unknown, out of range, or does not apply to the decoder."""


class ServiceError(AdagmError):
    """A service refused a request or did not answer. `code` is its problem's, where it sent one."""

    def __init__(self, message: str, status: int | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class InputError(AdagmError):
    """A file, or a record in it, cannot be read."""


class ThesaurusError(InputError):
    """A thesaurus or its index is unreadable, empty, or made for another model."""


class MissingExtraError(AdagmError):
    """A feature needs packages that a plain install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: run pip install '.[{extra}]' in adagm's checkout"
        )
        self._arguments = feature, extra

    def __reduce__(self) -> tuple[type, tuple[str, str]]:  # it crosses from worker processes
        return type(self), self._arguments
