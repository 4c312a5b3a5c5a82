"""Changes that may cure a finding. Each is rerun before it is offered."""

from .offer import Fix, offer_fixes

__all__ = ["Fix", "offer_fixes"]
