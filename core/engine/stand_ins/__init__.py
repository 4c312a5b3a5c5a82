"""What a script gets in place of a model provider, a keyboard, a `.env` file or a notebook's display."""
