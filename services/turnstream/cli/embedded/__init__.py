"""The programs that Turnstream finds or fetches for itself: a private Redis, and bubblewrap."""
