"""Work that a request waits for. It runs in a child, so it can neither block the API nor take its memory."""
