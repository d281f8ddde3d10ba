"""The steps that train `cgcn_results`."""
