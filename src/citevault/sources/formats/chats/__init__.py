"""Read chats that were saved as JSON. Start at `extract` in `json_file`."""
