"""What a user draws or pastes, and how it becomes source, a file or a link."""
