"""SavedModel and LiteRT."""
