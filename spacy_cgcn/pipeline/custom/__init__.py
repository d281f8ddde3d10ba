"""Pipelines for users' own labels: `cgcn train`, and the parts that `cgcn finetune` shares."""
