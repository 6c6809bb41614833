"""Read-only review tasks. The URL parser and the guard are for other workflows too, as is `..sandbox`."""

from gh_address_cr.api import Link
from gh_address_cr_service.tasks.guard import Clearance, guard
from gh_address_cr_service.tasks.links import find_links

__all__ = ["Clearance", "Link", "find_links", "guard"]
