"""The `cgcn_results` component: who beat whom, and who took which place."""
