"""What a click or a typed value does. Each action changes the visit that it is given."""
