"""Says what went wrong in a run, and offers fixes that a rerun has tested."""

from .fixes import Fix, offer_fixes
from .model import Diagnosis, Finding
from .orders import OtherOrder, other_orders
from .review import diagnose

__all__ = ["Diagnosis", "Finding", "Fix", "OtherOrder", "diagnose", "offer_fixes", "other_orders"]
