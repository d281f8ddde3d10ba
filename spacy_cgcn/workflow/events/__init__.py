"""Learning the weights with which `cgcn news` chooses a competition, host, day and sport."""
