"""Finding a method by its name. A new one needs no entry here: a `Recogniser` in this package is enough."""

from functools import cache
from importlib import import_module
from inspect import getmembers, isabstract, isclass
from pkgutil import walk_packages

from facelib import recognition
from facelib.errors import FacelibError
from facelib.recognition.interface import Recogniser
from facelib.recognition.views import View

AnyMethod = str | type[Recogniser]
"""The name of a built-in method, or anyone's class."""


@cache
def built_in() -> dict[str, type[Recogniser]]:
    modules = walk_packages(recognition.__path__, f"{recognition.__name__}.")
    classes = (kind for module in modules for _, kind in getmembers(import_module(module.name), isclass))
    return {kind.name: kind for kind in classes if issubclass(kind, Recogniser) and not isabstract(kind)}


def method_class(method: AnyMethod) -> type[Recogniser]:
    if isclass(method) and issubclass(method, Recogniser):
        return method
    if method not in built_in():
        raise FacelibError(f"There is no method {method!r}. Choose from {', '.join(sorted(built_in()))}.")
    return built_in()[str(method)]


def template_keys() -> dict[str, type[Recogniser]]:
    """What a gallery file should hold for each view on this machine, and the method that makes it."""
    return {key: kind for kind in built_in().values() if (key := kind.template_key())}


def with_templates(view: View) -> View:
    """The view, once it has every built-in method's template."""
    if view.shows_skin:
        for kind in template_keys().values():
            kind.template(view)
    return view
