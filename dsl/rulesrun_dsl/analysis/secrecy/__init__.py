"""Follow secrets through a program: refuse those that would leak, and note who learns what a move carries."""

from rulesrun_dsl.analysis.secrecy.flow import check_secrecy, require_visible

__all__ = ["check_secrecy", "require_visible"]
