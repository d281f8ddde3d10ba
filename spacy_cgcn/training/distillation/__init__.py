"""What a student learns from teachers: their scores, and batches of them."""
