"""The methods that an experiment can compare: those in this package by name, and anyone's by its class."""

from facelib.errors import ModelsMissing
from facelib.landmarks.identity import why_no_network
from facelib.recognition.methods import AnyMethod, built_in, method_class
from facelib.recognition.network.method import Network
from facelib.settings import Method


def every_method() -> list[str]:
    """The built-in ones: first those in the manual, in its order."""
    return list(dict.fromkeys([*map(str, Method), *sorted(built_in())]))


def available_methods() -> tuple[str, ...]:
    return tuple(name for name in every_method() if method_class(name).available())


def name_of(method: AnyMethod) -> str:
    return method_class(method).name


def canonical(method: AnyMethod) -> AnyMethod:
    """A built-in method's name, however it was given. Any other stays a class."""
    kind = method_class(method)
    return kind.name if built_in().get(kind.name) is kind else kind


def require(method: AnyMethod) -> None:
    """Refuse a method that cannot run on this machine, and say why."""
    if not (kind := method_class(method)).available():
        reason = why_no_network() if issubclass(kind, Network) else None
        raise ModelsMissing(reason or f"{kind.name} cannot run on this machine.")
