"""What a built-in function is."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from rulesrun_dsl.model.expressions import Expr

Check = Callable[..., Expr]


@frozen
class Builtin:
    """`check` is given the scope, the call's span and its arguments' syntax. `forms` are the ways to call it."""

    name: str
    forms: tuple[str, ...]
    doc: str
    check: Check

    def takes(self, count: int) -> bool:
        return any(form.count(",") + 1 == count or ("..." in form and count > 1) for form in self.forms)


def builtin(*forms: str) -> Callable[[Check], Builtin]:
    """Make a built-in of a function, under the name in its forms. Its docstring is its entry in the reference."""
    return lambda check: Builtin(forms[0].partition("(")[0], forms, " ".join((check.__doc__ or "").split()), check)
