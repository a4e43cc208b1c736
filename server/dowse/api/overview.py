"""The reply that gives a folder's overview, or a file's outline."""

from dowse.api.replies import Reply
from dowse.api.results import Hit


class OverviewReply(Reply[Hit], kw_only=True):
    truncated: bool = False
