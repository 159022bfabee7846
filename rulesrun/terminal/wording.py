"""Small things that several messages need."""

from __future__ import annotations
