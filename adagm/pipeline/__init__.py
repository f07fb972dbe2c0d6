"""A document's one way: windows -> sources -> hypotheses -> candidates -> answer."""
