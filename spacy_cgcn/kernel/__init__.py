"""Prediction in C with 16-bit integers, for CPUs with AVX2. The torch network is its reference."""
