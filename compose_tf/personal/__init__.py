"""The writer's profile and its phrase index."""
