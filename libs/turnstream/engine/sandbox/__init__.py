"""Running a stranger's program so that it does no harm. See docs/sandbox.md.

The operator's choices are kept in the environment, so that every process that a command starts
makes the same ones.
"""
