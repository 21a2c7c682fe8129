"""What can go wrong. Each message names the cause and the fix."""

__all__ = ["InputError", "PacmanGymError", "ServerError"]


class PacmanGymError(Exception):
    """The base of this package's errors."""


class InputError(PacmanGymError, ValueError):
    """A call was refused, and every game is as it was."""


class UnknownKeywordError(InputError, TypeError):
    """Libraries such as TorchRL try a keyword, and go on without it if they get a TypeError."""


class ServerError(PacmanGymError, RuntimeError):
    """The server could not be started or reached, or did not answer in time."""
