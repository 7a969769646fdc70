"""The errors that callers may catch. Each message is one line that names the file and the cause."""


class OtioShotsError(Exception):
    """Base of all our errors."""


class InputError(OtioShotsError, ValueError):
    """A video, timeline or model cannot be used."""


class OutputError(OtioShotsError, OSError):
    """A file cannot, or must not, be written."""


class OptionError(OtioShotsError, ValueError):
    """An option is unknown or has a value that is not allowed."""
