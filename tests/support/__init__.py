"""What the tests share: real Redis servers, real Turnstream processes, and players."""
