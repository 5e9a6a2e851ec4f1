"""Games that are separate programs, in any language. See docs/programs.md."""

from turnstream.engine.programs.child import ProgramFailed
from turnstream.engine.programs.loading import load_folder
from turnstream.engine.programs.manifest import MANIFEST

__all__ = ["MANIFEST", "ProgramFailed", "load_folder"]
