"""The errors that a user can cause and mend. Each reads as one line."""


class FacelibError(Exception):
    """Something the user asked for cannot be done, and the message says why."""


class Refused(FacelibError):
    """One input cannot be used. Other inputs are not affected."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


class NoFace(Refused):
    """The picture was read, but no face was found in it."""


class ModelsMissing(FacelibError):
    """A network that is needed is not on this machine and could not be fetched, or cannot be used."""
