"""What a student learns from teachers: their scores for each tag."""
