"""Measures and pictures."""
