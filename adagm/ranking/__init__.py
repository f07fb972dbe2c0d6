"""From the decoder's hypotheses to an answer: resolve, score, merge, locate, select."""
