"""The course, predictions and the judging of exercises. Every answer comes from a real run."""
