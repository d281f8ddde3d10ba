"""The model of `cgcn_results`, which links a sentence's entities into wins, draws and placings."""
