"""The network that robots query. Its file is the truth, and the copy in memory follows it."""

import logging
import os
import threading
import time
from collections.abc import Callable

from ...bln import Network, SituatedError
from ...bln.io.network_file import NetworkFile
from ...bln.structure.situation import Situation

_log = logging.getLogger(__name__)

# A file's time moves in ticks, so a second write within this long might leave it as it is.
_TICK_NANOSECONDS = 50_000_000


class ServedFile:
    """`problem` says why the file cannot be read just now. The last good network answers then."""

    def __init__(self, path: str, pack: str | None) -> None:
        self._path, self._file = path, NetworkFile(path, pack)
        self._loading, self._replacing = threading.Lock(), threading.Lock()
        self._is_updating = False
        self._stamp: tuple[int, ...] | None = None
        self._network = Network(self._file.read())
        self.problem: str | None = None

    def current(self) -> Network:
        """The network as the file has it, whoever wrote that."""
        if self.at_hand() is None:
            self._reload()
        return self._network

    def at_hand(self) -> Network | None:
        """The current network, unless it would have to be loaded first. This never waits."""
        # An update in progress is not acknowledged yet, so no query need wait to see it.
        is_current = self._is_updating or self._read_stamp() == self._stamp
        return self._network if is_current else None

    def update(self, change: Callable[[Network], Network]) -> Network:
        """Returns once the change is on disk and in `current`. For one thread at a time."""

        def changed(situation: Situation) -> Situation:
            # Whatever other processes wrote before this one got the lock is followed first.
            with self._replacing:
                self._follow(situation)
                self._is_updating = True
            return change(Network(situation)).situation

        try:
            situation = self._file.update(changed)
            with self._replacing:
                self._follow(situation)
                self._stamp = None
        finally:
            self._is_updating = False
        return Network(situation)

    def _follow(self, situation: Situation) -> None:
        self.problem = None
        if situation is not self._network.situation:
            self._network = Network(situation)

    def _reload(self) -> None:
        with self._loading:
            # The stamp is read first, so a write during the load is noticed next time.
            stamp, before = self._read_stamp(), self._network
            if stamp == self._stamp or self._is_updating:
                return
            is_settled = not stamp or abs(time.time_ns() - stamp[-1]) > _TICK_NANOSECONDS
            try:
                situation = self._file.read()
                with self._replacing:
                    if self._network is before:  # Or an update has brought a later one.
                        self._follow(situation)
            except SituatedError as error:
                if self.problem != str(error):
                    _log.warning("Warning: %s. The last good network goes on answering.", error)
                self.problem = str(error)
            self._stamp = stamp if is_settled else None

    def _read_stamp(self) -> tuple[int, ...]:
        try:
            status = os.stat(self._path)
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
