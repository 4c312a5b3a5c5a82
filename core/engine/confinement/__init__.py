"""The operating system's walls around a worker. docs/your-code.md describes them."""
