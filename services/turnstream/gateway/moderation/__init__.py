"""What the gateway stores for moderators, blocks and reports. docs/moderation.md describes it."""
