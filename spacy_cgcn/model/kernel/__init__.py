"""Prediction in C with 16-bit integers, for x86-64 and ARM. The torch network is its reference."""
