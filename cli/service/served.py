"""The network that robots query. Its file is the truth, and the copy in memory follows it."""

import logging
import os
import threading
from collections.abc import Sequence

from ...bln import Network, Observation, SituatedError, load, update

_log = logging.getLogger(__name__)


class ServedFile:
    """`problem` says why the file cannot be read just now. The last good network answers then."""

    def __init__(self, path: str, pack: str | None) -> None:
        self._path, self._pack = path, pack
        self._loading = threading.Lock()
        self._is_observing = False
        self._stamp = self._read_stamp()
        self._network = load(path, pack)
        self.problem: str | None = None

    def current(self) -> Network:
        """The network as the file has it, whoever wrote that."""
        if self.at_hand() is None:
            self._reload()
        return self._network

    def at_hand(self) -> Network | None:
        """The current network, unless it would have to be loaded first. This never waits."""
        # An observation in progress is not acknowledged yet, so no query need wait to see it.
        is_current = self._is_observing or self._read_stamp() == self._stamp
        return self._network if is_current else None

    def observe(self, observations: Sequence[Observation]) -> Network:
        """Returns once they are on disk and in `current`. For one thread at a time."""

        def change(network: Network) -> Network:
            # Whatever other processes wrote before this one got the lock is followed first.
            self._reload()
            self._is_observing = True
            return network.observe_all(observations)

        try:
            observed = update(self._path, change, self._pack)
            self._reload()
        finally:
            self._is_observing = False
        return observed

    def _reload(self) -> None:
        with self._loading:
            # The stamp is read first, so a write during the load is noticed next time.
            stamp = self._read_stamp()
            if stamp == self._stamp:
                return
            try:
                self._network, self.problem = load(self._path, self._pack), None
            except SituatedError as error:
                self.problem = str(error)
                _log.warning("Warning: %s. The last good network goes on answering.", error)
            self._stamp = stamp

    def _read_stamp(self) -> tuple[int, ...]:
        try:
            status = os.stat(self._path)
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
