"""When a run stops, and which of several restarts is the best."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from kmeans.engine.class_edits import warn_of_unused_edits
from kmeans.engine.kernel_lloyd import KernelLloyd
from kmeans.engine.lloyd import Estimate, Lloyd
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent
from kmeans.engine.starts import STARTS, Starts, choose_starts
from kmeans.engine.threads import Workers, cores, with_products_in_threads, workers_for
from kmeans.provided.arrays import Floats, Ints, row_blocks
from kmeans.provided.errors import InputError

CENTROIDS = ("mean", "medoid")
# A round's scores x (conditions + 32). Below this, threads only queue for the interpreter.
MIN_COST_FOR_THREADS = 30_000_000
BATCH_BYTES = 64 << 20  # for the runs that advance together, unless a single one needs more


class RunOptions(NamedTuple):
    init: str = "first"
    seed: int | None = None
    restarts: int = 1
    tolerance: float | None = None  # stop once no coordinate of any centroid moves by more
    max_iterations: int | None = None
    centroid: str = "mean"

    def checked(self) -> RunOptions:
        """The same options if they are valid, with a new seed for a random start that has none."""
        _check_choice("init", self.init, STARTS)
        _check_choice("centroid", self.centroid, CENTROIDS)
        if self.seed is not None:
            _check_count("seed", self.seed, least=0)
        _check_count("restarts", self.restarts, least=1)
        if self.max_iterations is not None:
            _check_count("max_iterations", self.max_iterations, least=1)
        tolerance: object = 0 if self.tolerance is None else self.tolerance
        if not (isinstance(tolerance, Real) and float(tolerance) >= 0):
            raise InputError(f"`tolerance` is {self.tolerance!r}; use a number of 0 or more")
        if self.restarts > 1 and self.init == "first":
            raise InputError(
                f"all {self.restarts} restarts would start from the first K genes; "
                'use `init="plus-plus"`'
            )
        if self.seed is None and self.init != "first":
            return self._replace(seed=random.SystemRandom().getrandbits(24))
        return self._replace(seed=None if self.seed is None else int(self.seed))


def _check_choice(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise InputError(f"`{name}` is {value!r}; use one of {', '.join(known)}")


def _check_count(name: str, number: object, least: int) -> None:
    if not (isinstance(number, Integral) and int(number) >= least):
        raise InputError(f"`{name}` is {number!r}; use a whole number of {least} or more")


@dataclass(frozen=True, eq=False, repr=False)
class Round:
    """The clusters at the end of one round, as a `watch` sees them."""

    number: int  # from 1
    labels: Ints  # one for each gene that is clustered
    moved: int  # how many genes changed cluster
    starts: Floats
    centroids: Callable[[], Floats]
    distances: Callable[[], Floats]  # each gene's, to its own centroid
    objective: Callable[[], float]


# Is called after each round. If it returns a string, the run ends with that as its stop reason.
Watch = Callable[[Round], object]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The state of one run."""

    points: Points
    labels: Ints
    given_centroids: dict[int, Floats]  # by label: medoids, and what empty clusters kept
    k: int
    grouping: frozenset[tuple[float, ...]]  # equal for equal clusters, however they are numbered
    estimate: Estimate
    iterations: int
    stop_reason: str  # converged, cycle, tolerance, max-iterations, or a watch's own
    seed: int | None  # repeats this run alone, without restarts
    times_found: int = 1

    @cached_property
    def centroids(self) -> Floats:
        return self.points.centroids(self.labels, self.k, self.given_centroids)

    @cached_property
    def distances(self) -> Floats:
        return self.points.quick_distances(self.labels, self.k, self.given_centroids)

    @cached_property
    def objective(self) -> float:
        return self.points.metric.objective(self.distances)

    def is_better_than(self, other: Run) -> bool:
        """Whether its objective is lower by more than rounding. The sums usually tell."""
        (ours, our_error), (theirs, their_error) = self.estimate, other.estimate
        if abs(ours - theirs) > our_error + their_error:
            return ours < theirs
        return self.objective < other.objective * (1 - 1e-10)


def best_run(
    points: Points,
    k: int,
    options: RunOptions,
    watch: Watch | None = None,
    progress: Progress = silent,
) -> Run:
    """The run of lowest objective; the earliest of equals. A watch sees that run only."""
    if watch and options.restarts == 1:
        return _Batch(points, k, options, [options.seed]).run(watch)[0]
    best = best_of(all_runs(points, k, options, progress))
    if not watch:
        return best
    replayed = _Batch(points, k, options, [best.seed]).run(watch)[0]
    if replayed.grouping != best.grouping:  # the watch ended it early
        return replayed
    return replace(replayed, times_found=best.times_found)


def best_of(runs: Iterable[Run]) -> Run:
    """The run of lowest objective, the earliest of equals, with how often it was found."""
    others = iter(runs)
    best = next(others)
    found = Counter([best.grouping])
    for run in others:
        found[run.grouping] += 1
        if run.grouping != best.grouping and run.is_better_than(best):
            best = run
    return replace(best, times_found=found[best.grouping])


def all_runs(
    points: Points, k: int, options: RunOptions, progress: Progress = silent
) -> Iterator[Run]:
    """Every restart, in order. Only a few batches of them are in memory at a time."""
    generator = random.Random(options.seed)
    seeds = [options.seed, *(generator.getrandbits(32) for _ in range(options.restarts - 1))]
    genes, conditions = points.values.shape
    # Mostly the costs of the k-means++ trials for each gene, and copies of the centroids.
    run_bytes = 8 * (genes * (8 + 2 * int(math.log(k))) + k * (8 * conditions + 256))
    cost = genes * k * len(seeds) * (conditions + 32)
    threads = cores() if cost >= MIN_COST_FOR_THREADS and not points.is_wide else 1
    size = min(BATCH_BYTES // threads // run_bytes, math.ceil(len(seeds) / threads))
    finished: dict[int, int] = {}

    def run(batch: slice) -> list[Run]:
        def report(done: int, _: int) -> None:
            finished[batch.start] = done
            progress(sum(list(finished.values())), len(seeds))

        return _Batch(points, k, options, seeds[batch]).run(progress=report)

    if threads > 1:
        points.search  # noqa: B018 (made once, before the threads share it)
    for runs in with_products_in_threads(run, list(row_blocks(len(seeds), 1, size)), threads > 1):
        yield from runs


def _lloyd_for(points: Points, starts: Starts, options: RunOptions) -> Lloyd:
    if options.centroid == "medoid":
        from kmeans.engine.medoids import MedoidLloyd

        return MedoidLloyd(points, starts.centroids)
    # The course's metrics, and the course's starts, keep its rule for empty clusters.
    refills = points.metric.standardizes and options.init == "plus-plus"
    if points.is_wide and options.tolerance is None:  # a tolerance is on each condition's mean
        return KernelLloyd(points, starts, refills)
    return Lloyd(points, starts.centroids, refills)


class _Batch:
    """Runs that take their rounds together. One that stops leaves, and the others go on."""

    def __init__(
        self, points: Points, k: int, options: RunOptions, seeds: Sequence[int | None]
    ) -> None:
        warn_of_unused_edits()
        self._options, self._seeds = options, seeds
        starts = choose_starts(points, k, options.init, seeds)
        self._first_starts = starts.centroids[0].copy()
        self._lloyd = _lloyd_for(points, starts, options)
        self._round = 0
        self._going = list(range(len(seeds)))  # the run at each place in the arrays
        # For each run, the round in which it first had each set of clusters.
        self._first_seen: list[dict[bytes, int]] = [{} for _ in seeds]

    def run(self, watch: Watch | None = None, progress: Progress = silent) -> list[Run]:
        """The finished runs, in the order of their seeds. A watch needs a batch of one."""
        points = self._lloyd.points
        with workers_for(points.is_large and not points.is_wide) as workers:
            return self._run(watch, progress, workers)

    def _run(self, watch: Watch | None, progress: Progress, workers: Workers) -> list[Run]:
        finished: dict[int, Run] = {}
        while self._going:
            reasons = self._take_round(watch, workers)
            if any(reasons):
                for place, reason in enumerate(reasons):
                    if reason:
                        finished[self._going[place]] = self._state(place, reason)
                staying = [place for place, reason in enumerate(reasons) if not reason]
                self._lloyd.keep(staying)
                self._going = [self._going[place] for place in staying]
            progress(len(finished), len(self._seeds))
        return [finished[run] for run in range(len(self._seeds))]

    def _take_round(self, watch: Watch | None, workers: Workers) -> list[str]:
        """For each run that was going, why it stops now, or "". A later rule overrides."""
        lloyd, tolerance = self._lloyd, self._options.tolerance
        old_labels = lloyd.labels
        old_means = None if tolerance is None else lloyd.means()
        lloyd.advance(workers)
        self._round += 1

        at_limit = self._round == self._options.max_iterations
        reasons = ["max-iterations" if at_limit else ""] * len(self._going)
        if old_means is not None:
            shifts = np.abs(lloyd.means() - old_means).reshape(len(reasons), -1).max(axis=1)
            for place in np.flatnonzero(shifts <= tolerance).tolist():
                reasons[place] = "tolerance"
        if watch:
            answer = watch(self._as_round(moved=int(np.count_nonzero(old_labels != lloyd.labels))))
            if isinstance(answer, str) and answer:
                reasons = [answer]
        for place, fingerprints in enumerate(lloyd.sums.fingerprints):
            history = self._first_seen[self._going[place]]
            seen = history.setdefault(fingerprints.tobytes(), self._round)
            if seen < self._round:
                reasons[place] = "converged" if seen == self._round - 1 else "cycle"
        return reasons

    def _state(self, place: int, stop_reason: str) -> Run:
        lloyd = self._lloyd
        return Run(
            lloyd.points,
            lloyd.labels[place].astype(np.intp),
            lloyd.given_centroids(place),
            lloyd.k,
            frozenset(map(tuple, lloyd.sums.fingerprints[place].tolist())),
            lloyd.estimate(place),
            self._round,
            stop_reason,
            self._seeds[self._going[place]],
        )

    def _as_round(self, moved: int) -> Round:
        run = self._state(0, "")
        return Round(
            run.iterations,
            run.labels.copy(),
            moved,
            self._first_starts,
            centroids=lambda: run.centroids.copy(),
            distances=lambda: run.points.distances(run.labels, run.centroids),
            objective=lambda: run.objective,
        )
