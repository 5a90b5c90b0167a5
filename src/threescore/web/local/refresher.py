"""Keeps the store up to date while the pages are served."""

import threading
import time

from threescore.base.errors import ThreescoreError
from threescore.history.reports.contents import edition_of
from threescore.history.store.database import Store, open_store
from threescore.history.sync.update import catch_up, sync

_SECONDS_WATCHED = 2
_SECONDS_UNWATCHED = 60
# However many logs there are to look through, it rests for most of the time.
_REST_PER_SECOND_OF_WORK = 5


class Refresher:
    """`problem` is why the last attempt failed, if it did."""

    def __init__(self, store: Store, *, reads_logs: bool) -> None:
        self._contents = edition_of(store)
        self.problem = ""
        self._folder, self.reads_logs = store.folder, reads_logs
        self._wanted = threading.Event()

    @property
    def edition(self) -> str:
        """Changes when open pages should be drawn again."""
        return f"{self._contents}-failing" if self.problem else self._contents

    def start(self) -> None:
        # A sync is safe to kill, so nothing waits for this thread to end.
        threading.Thread(target=self._keep_refreshing, daemon=True).start()

    def hurry(self) -> None:
        """Somebody is looking."""
        self._wanted.set()

    def refresh(self) -> None:
        try:
            with open_store(self._folder) as store:
                (sync if self.reads_logs else catch_up)(store)
                self._contents, self.problem = edition_of(store), ""
        except ThreescoreError as error:
            self.problem = f"{error.cause} {error.fix}"
        except Exception as error:  # The pages say so, and the next attempt may do better.
            self.problem = f"{type(error).__name__}: {error}"

    def _keep_refreshing(self) -> None:
        took = 0.0
        while True:
            time.sleep(min(max(_SECONDS_WATCHED, took * _REST_PER_SECOND_OF_WORK), _SECONDS_UNWATCHED))
            self._wanted.wait(_SECONDS_UNWATCHED)
            self._wanted.clear()
            started = time.monotonic()
            self.refresh()
            took = time.monotonic() - started
