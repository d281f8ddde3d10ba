"""Text to numbers: the alphabet, vectors, the character graph, words."""
