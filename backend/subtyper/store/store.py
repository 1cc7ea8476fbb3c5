"""One handle on everything that is kept."""

from sqlalchemy.exc import SQLAlchemyError

from subtyper.errors import InputError
from subtyper.store.database import Database
from subtyper.store.datasets import Datasets
from subtyper.store.folders import Folders
from subtyper.store.jobs import Jobs
from subtyper.store.leases import Leases
from subtyper.store.quotas import Quotas
from subtyper.store.settings import SQLITE_FILE, Settings
from subtyper.store.tables import JobRow


class Store:
    """Opens the data folder and the database, creating or migrating them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folders = Folders(settings.data_dir)
        if settings.database_url is None:
            # It holds every link's id, and the data folder may be one that others can read.
            (settings.data_dir / SQLITE_FILE).touch(mode=0o600)
        try:
            self.database = Database(settings.database, self.folders)
            self.database.migrate()
        except ModuleNotFoundError as error:
            raise InputError(f"{error}. PostgreSQL needs `pip install subtyper[postgres]`.", "bad_setting") from None
        except SQLAlchemyError as error:
            reason = getattr(error, "orig", error)
            raise InputError(f"The database cannot be opened: {reason}", "bad_setting") from None
        self.quotas = Quotas(self.database, self.folders, settings)
        self.datasets = Datasets(self.database, self.folders, self.quotas)
        self.jobs = Jobs(self.database, self.folders, self.quotas)
        self.leases = Leases(self.database, self.folders, settings.lease_seconds)

    def count_owned(self, owner: str) -> int:
        """The datasets and jobs that the owner's lists show."""
        return len(self.datasets.owned_by(owner)) + len(self.jobs.where(JobRow.owner == owner, JobRow.parent.is_(None)))

    def close(self) -> None:
        self.database.close()
