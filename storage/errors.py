"""Errors whose message is fit to show: it names the cause and the remedy. `agent.errors` has the rest."""


class DeskError(Exception):
    """A request that cannot be carried out. Nothing was changed."""


class StorageError(DeskError):
    """The database failed or cannot be reached. The transaction in hand was rolled back."""


class DiskFullError(StorageError):
    def __init__(self) -> None:
        super().__init__("The disk that holds the data is full. Nothing stored is damaged. Free some space, and go on.")
