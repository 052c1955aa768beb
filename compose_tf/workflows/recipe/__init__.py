"""How the shipped Transformer is made: tune a larger model on mail, then distil it.

stages.py runs it, and docs/recipe.md describes it.
"""
