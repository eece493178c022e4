"""Runs between being asked for and being recorded: who waits, who flies, and with which cap."""

import hashlib
import struct
from collections import deque
from dataclasses import dataclass

from tunery_proto.runs import RunStatus
from tunery_scheduler.search.futures import Future
from tunery_scheduler.search.history import Configuration, History, Run, Scoring
from tunery_scheduler.search.ledger import SMALLEST_CAP, Ledger
from tunery_scheduler.search.pairs import Pair


class Pending(Future[Run]):
    """A run that was asked for. It ends `capped` only at the cap asked for, or if it is cancelled."""

    __slots__ = ("askers", "cap", "configuration", "flight", "outlasted", "pair")

    def __init__(self, configuration: Configuration, pair: Pair, cap: float) -> None:
        super().__init__()
        self.configuration = configuration
        self.pair = pair
        self.cap = cap
        self.askers = 1
        self.flight: Flight | None = None
        self.outlasted = 0.0


@dataclass(slots=True, eq=False)
class Flight:
    """A run whose cap is reserved, and which the runners should now make."""

    id: str
    """Follows from what is run and when, so a replay that diverges cannot mistake one run for another."""
    number: int
    pending: Pending
    cap: float
    started: float
    cancelled: bool = False


class Flights:
    def __init__(self, history: History, ledger: Ledger, scoring: Scoring, salt: bytes) -> None:
        self._history = history
        self._ledger = ledger
        self._scoring = scoring
        self._salt = salt
        self._asked: dict[tuple[Configuration, Pair], Pending] = {}
        self.queue: deque[Pending] = deque()
        self.flying: dict[str, Flight] = {}
        self.launches = 0
        self.changed: list[Flight] = []
        """Launched or cancelled since the owner last emptied this."""

    def ask(self, configuration: Configuration, pair: Pair, cap: float) -> Pending:
        pending = self._asked.get((configuration, pair))
        if pending and pending.askers and pending.cap >= cap:
            pending.askers += 1
            return pending
        pending = Pending(configuration, pair, max(cap, SMALLEST_CAP))
        if not self._answer_from_history(pending):
            self._asked[configuration, pair] = pending
            self.queue.append(pending)
        return pending

    def is_asked(self, configuration: Configuration, pair: Pair) -> bool:
        return (configuration, pair) in self._asked

    def hurry(self, pending: Pending) -> None:
        """Let a waiting run go first."""
        if not pending.done and not pending.flight:
            self.queue.remove(pending)
            self.queue.appendleft(pending)

    def cancel(self, pending: Pending) -> None:
        if pending.done or not pending.askers:
            return
        pending.askers -= 1
        if pending.askers:
            return
        if pending.flight:
            self._stop(pending.flight)
        else:
            self.queue.remove(pending)
            self._resolve(pending, self._unmade(pending, RunStatus.CAPPED))

    def stop_all(self) -> None:
        """Cut the runs in flight short. Those that are still wanted wait to be made again."""
        for flight in self.flying.values():
            self._stop(flight)

    def abandon_all(self) -> None:
        for pending in (*self.queue, *(flight.pending for flight in self.flying.values())):
            pending.askers = 0
        self.queue.clear()
        self._asked.clear()
        self.stop_all()

    def launch(self, workers: int, incumbent: Configuration) -> bool:
        """Start or answer the run that has waited longest. False if it has to go on waiting."""
        pending = self.queue[0]
        if self._answer_from_history(pending):
            self.queue.popleft()
            return True
        if len(self.flying) >= workers or not self._ledger.can_start:
            return False
        likely_enough = 2 * max(pending.configuration.longest, incumbent.longest, pending.outlasted)
        cap = self._ledger.reserve(pending.cap, likely_enough, workers - len(self.flying))
        if cap is None:
            return False
        self.queue.popleft()
        self.launches += 1
        moment = struct.pack("<qqqqd", *pending.pair, len(self._history.runs), self.launches, cap)
        name = hashlib.blake2b(self._salt + moment + pending.configuration.key, digest_size=12).hexdigest()
        pending.flight = self.flying[name] = Flight(name, self.launches, pending, cap, self._ledger.elapsed)
        self.changed.append(pending.flight)
        return True

    def land(self, flight: Flight, run: Run | None) -> None:
        """End a flight, with its run or (if it never started) without."""
        del self.flying[flight.id]
        self._ledger.release(flight.cap)
        pending = flight.pending
        pending.flight = None
        run = run or self._unmade(pending, RunStatus.CAPPED)
        if run.capped and pending.askers and run.seconds < pending.cap:
            # The budget cut it short, not its asker, who must not take this for the cap that they set.
            pending.outlasted = max(pending.outlasted, run.seconds)
            self.queue.append(pending)
        else:
            self._resolve(pending, run)

    def _stop(self, flight: Flight) -> None:
        if not flight.cancelled:
            flight.cancelled = True
            self.changed.append(flight)

    def _answer_from_history(self, pending: Pending) -> bool:
        known = pending.configuration.results.get(pending.pair)
        if pending.configuration.disqualified:
            known = self._unmade(pending, RunStatus.WRONG)
        if known is None or (known.capped and known.seconds < pending.cap):
            return False
        self._resolve(pending, known)
        return True

    def _resolve(self, pending: Pending, run: Run) -> None:
        if self._asked.get(key := (pending.configuration, pending.pair)) is pending:
            del self._asked[key]
        pending.resolve(run)

    def _unmade(self, pending: Pending, status: RunStatus) -> Run:
        return Run(pending.configuration, pending.pair, status, self._scoring.cost(status, 0.0, None), 0.0)
