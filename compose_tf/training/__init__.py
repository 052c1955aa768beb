"""Examples, the GradientTape loop and its checkpoints."""
