"""AdaGM in torch. Shapes name D documents, L tokens, R decoder rows, and H hidden units."""

from training.model.adagm import AdaGM

__all__ = ["AdaGM"]
