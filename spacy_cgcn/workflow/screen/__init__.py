"""The steps that train the news screen."""
