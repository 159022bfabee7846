"""The syntax tree: what a rules file says, before any name is looked up."""

from rulesrun_dsl.syntax.declarations import *  # noqa: F403
from rulesrun_dsl.syntax.examples import *  # noqa: F403
from rulesrun_dsl.syntax.expressions import *  # noqa: F403
from rulesrun_dsl.syntax.nodes import *  # noqa: F403
from rulesrun_dsl.syntax.statements import *  # noqa: F403
from rulesrun_dsl.syntax.tables import *  # noqa: F403
