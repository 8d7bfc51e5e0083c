"""The root of the error family, and the errors that more than one folder raises."""


class SituatedError(Exception):
    """Any refusal. The message names the input at fault and, where there is one, the remedy."""


class InputError(SituatedError):
    """An argument or a piece of text that makes no sense as given."""


class FileError(SituatedError):
    """A file that is missing, damaged, of another format, or cannot be written."""


class LimitError(SituatedError):
    """Input past one of the limits in `limits.py`."""


class MissingExtraError(SituatedError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the extra '{extra}': in a clone of Situated, "
            f"run pip install '.[{extra}]'"
        )
