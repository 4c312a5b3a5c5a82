"""What a run recorded, and the views of it."""
