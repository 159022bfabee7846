"""The two ways in which the native engine gives up."""


class Fault(Exception):
    """A mistake in the rules, an overflow, a spent budget of steps or a full arena. Python's replay says which."""


class CannotCompile(Exception):
    """The engine cannot start. The text is one line that says why."""
