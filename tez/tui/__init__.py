"""The terminal app: a thin shell over Session."""
