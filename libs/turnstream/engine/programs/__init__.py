"""Games that are separate programs, in any language. See docs/programs.md."""
