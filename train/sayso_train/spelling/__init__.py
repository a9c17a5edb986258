"""Makes assets/pronunciations.bin from CMUdict: a letter-to-sound network, and the words that it cannot be left to."""
