"""What each release wrote and offered, made by that release's own code. Never renew or remove it.

`0.1.0` is commit 814b313. Its `run` is the toy recipe on `tests.corpus.papers(240)`, stopped before
its end. `bundle` is that run's export, and `words-bundle` a CorrRNN with the paper's units.
"""
