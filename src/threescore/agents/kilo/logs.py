"""Reads Kilo's sessions. It stores them as OpenCode does."""

from threescore.agents.opencode.log_places import DataPlaces
from threescore.agents.opencode.logs import read

__all__ = ["find", "folders", "read"]

_PLACES = DataPlaces("kilo", "KILO_DB")
folders, find = _PLACES.folders, _PLACES.find
