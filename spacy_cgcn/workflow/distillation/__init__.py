"""From unlabelled text to lessons: gathering, choosing and scoring sentences."""
