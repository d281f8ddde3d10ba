"""The trainer, optimizers, soft targets, and the resumable driver."""
