"""The Composer and its search. Nothing here imports TensorFlow."""
