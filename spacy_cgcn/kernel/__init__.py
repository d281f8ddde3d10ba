"""Prediction in C with 16-bit integers, for AVX2 and AVX-512. The torch network is its reference."""
