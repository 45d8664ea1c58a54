"""The prover: proofs by algebra, with the sizes left as symbols.

A formula is unfolded into a few kinds of term, tidied into one form, and split into
cases. Every rule is sound and none is complete, so False always means "not shown".
"""

from softmaxlab.symbolic.proof.prover import Prover

__all__ = ["Prover"]
