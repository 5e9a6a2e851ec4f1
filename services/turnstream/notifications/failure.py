"""Why a message did not arrive."""


class NotDelivered(Exception):
    """Its text goes into the host's log, so it holds no address: a webhook's URL is a secret."""

    def __init__(self, cause: str, final: bool = False) -> None:
        super().__init__(cause)
        self.final = final
        """Trying again cannot help."""


class NotDueYet(Exception):
    """The notice is for a later time than it was queued for, as when an outage extends a clock."""

    def __init__(self, due: int) -> None:
        super().__init__(due)
        self.due = due
