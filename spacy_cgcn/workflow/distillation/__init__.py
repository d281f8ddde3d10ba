"""From unlabelled text to lessons: gathering, choosing, varying and scoring sentences."""
