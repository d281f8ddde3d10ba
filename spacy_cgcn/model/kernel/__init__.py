"""Prediction in C with 16-bit integers (AVX2, AVX-512). The torch network is its reference."""
