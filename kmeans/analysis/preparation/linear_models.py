"""Fit each gene to the experiment's design: to remove a batch, and to test whether it changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kmeans.analysis.false_discovery import adjust_p
from kmeans.analysis.preparation.kinds import are_z_scores, were_z_scores
from kmeans.analysis.preparation.moments import row_means, unit_scaled
from kmeans.analysis.preparation.replicates import check_no_copies
from kmeans.analysis.preparation.samples import group_labels, group_names
from kmeans.analysis.preparation.steps import GIVEN_AS_Z_SCORES, Z_SCORED, keep_genes, recorded
from kmeans.analysis.preparation.time_courses import required_times
from kmeans.engine.metrics import is_flat, squared_lengths
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats, Ints
from kmeans.provided.errors import InputError

FDR = 0.05
Batch = str | Sequence[str] | None


class Design(NamedTuple):
    """Samples x terms."""

    groups: Floats  # an indicator for each group; or a rhythm's level, cosine and sine
    batches: Floats  # contrasts that sum to zero over each batch factor's levels
    null: Floats  # what is left of `groups` if the effect that is tested is absent

    @property
    def full(self) -> Floats:
        return np.hstack([self.groups, self.batches])

    @property
    def reduced(self) -> Floats:
        """The model without the effect."""
        return np.hstack([self.null, self.batches])

    @property
    def can_test(self) -> bool:
        """Whether there are several groups, and replicates to show the noise."""
        return bool(self.groups.shape[1] > 1 and _basis(self.full).shape[1] < len(self.groups))


class FTest(NamedTuple):
    """A value for each gene; NaN for one that is flat or has too few values."""

    f: Floats
    p: Floats
    fdr: Floats  # p, adjusted by Benjamini and Hochberg's method


def design_of(table: Table, group: str | None, by: str | None, batch: Batch) -> Design:
    """The design that these annotations make. One that cannot tell batch from group is refused."""
    groups = _indicators(group_labels(table, group, by))
    batches, level = np.empty((len(groups), 0)), np.ones((len(groups), 1))
    for key in batch_keys(batch):
        levels = _indicators(group_labels(table, key))
        batches = np.hstack([batches, levels[:, :-1] - levels[:, -1:]])
        if levels.shape[1] == len(levels):
            raise InputError(
                f"every sample has its own {key}, so it is confounded with all else; "
                "leave out `batch`"
            )
        design = Design(groups, batches, level)
        if _basis(design.full).shape[1] - _basis(design.reduced).shape[1] < groups.shape[1] - 1:
            factors = " and ".join(filter(None, [group, by]))
            names = np.array(group_names(table, key))
            first = dict.fromkeys(np.array(group_names(table, group, by))[names == names[0]])
            raise InputError(
                f"{key} is confounded with {factors} ({key} {names[0]} has only "
                f"{', '.join(first)}), so removing it would remove differences between the groups; "
                "leave out `batch`"
            )
    return Design(groups, batches, level)


class Model(NamedTuple):
    """What a gene is tested for: any difference between groups, unless one of the last two is set.

    Attributes:
        group, by, batch: See `moderated_f_test`.
        interaction: Test whether the response to `group` differs between the levels of `by`.
        period: Test for a rhythm of this length.
    """

    group: str | None
    by: str | None = None
    batch: Batch = None
    interaction: bool = False
    period: float | None = None

    def design(self, table: Table) -> Design:
        if self.period is not None:
            return self._rhythm(table, self.period)
        design = design_of(table, self.group, self.by, self.batch)
        if not self.interaction:
            return design
        if not (self.group and self.by):
            raise InputError("`interaction` needs two factors; give `group` and `by`")
        main_effects = [_indicators(group_labels(table, key)) for key in (self.group, self.by)]
        design = design._replace(null=np.hstack(main_effects))
        if _basis(design.full).shape[1] == _basis(design.reduced).shape[1]:
            raise InputError(
                f"no two levels of {self.by} share two of {self.group}, so there is no "
                "`interaction` to test"
            )
        return design

    def _rhythm(self, table: Table, period: float) -> Design:
        """Harmonic regression. Each level of `by` has a mean and a rhythm of its own."""
        if self.interaction:
            raise InputError("`period` and `interaction` are different tests; give one of them")
        if not 0 < period < np.inf:
            raise InputError(f"`period` is {period:g}; give a length of time, such as 24")
        times = required_times(table, self.group, "period")
        angles = 2 * np.pi * times[:, None] / period
        waves = np.hstack([np.ones_like(angles), np.cos(angles), np.sin(angles)])
        if _basis(waves).shape[1] < 3 or np.ptp(times) < period / 2:
            raise InputError(
                f"times from {times.min():g} to {times.max():g} cannot show a `period` of "
                f"{period:g}: they must span half of it, at three or more phases; give it in "
                "their unit"
            )
        series = _indicators(group_labels(table, self.by))
        terms = np.hstack([waves * level[:, None] for level in series.T])
        return Design(terms, design_of(table, None, self.by, self.batch).batches, series)

    def description(self, table: Table) -> str:
        """Completes "genes were kept: ..." but for the false discovery rate."""
        if self.period is not None:
            method = "harmonic regression (Halberg et al. 1967)"
            what = f"with a rhythm of period {self.period:g}, by {method}"
        elif self.interaction:
            what = f"whose response to {self.group} differs by {self.by} (the interaction)"
        else:
            what = f"that differ by {' or '.join(filter(None, [self.group, self.by]))}"
        allowing = f", allowing for {' and '.join(batch_keys(self.batch))}" if self.batch else ""
        test = (
            "a moderated F test (Smyth 2004) with a mean-variance trend (Law et al. 2014; Phipson "
            "et al. 2016)"
        )
        return f"those {what}{allowing}, in {'an ordinary F test' if is_z_scored(table) else test}"


class Rhythms(NamedTuple):
    """For each gene, the cosine that fits it best."""

    phase: Floats  # the time of its peak, from 0 to the period
    amplitude: Floats  # half the way from its trough to its peak


def rhythms(table: TableLike, period: float, group: str | None = None) -> Rhythms:
    """Each gene's phase and amplitude, by harmonic regression.

    Args:
        table: Log values.
        period: The rhythm's length, in the unit of the times.
        group: The annotation that has the times, if the columns are not named by them.
    """
    table = as_table(table)
    waves = Model(group, period=period).design(table).groups
    weights = np.full((len(table.names), 3), np.nan)
    for rows, present in _by_pattern(table.values):
        if _basis(waves[present]).shape[1] == 3:
            weights[rows] = table.values[np.ix_(rows, present)] @ np.linalg.pinv(waves[present]).T
    _, cosine, sine = weights.T
    return Rhythms(np.arctan2(sine, cosine) / (2 * np.pi) % 1 * period, np.hypot(cosine, sine))


def batch_keys(batch: Batch) -> list[str]:
    return [batch] if isinstance(batch, str) else list(batch or ())


def remove_batch(
    table: TableLike, batch: str | Sequence[str], group: str | None = None, by: str | None = None
) -> Table:
    """Subtract each gene's batch or donor effect, as limma's removeBatchEffect does.

    Args:
        table: An annotated table of log values.
        batch: The annotation whose effect is unwanted, or several.
        group: The annotation whose effect must survive, even if batches hold unequal shares of it.
        by: A second such annotation.
    """
    table = as_table(table)
    design, values = design_of(table, group, by, batch), table.values.copy()
    for rows, present in _by_pattern(values):
        batches, groups = design.batches[present], _basis(design.groups[present])
        beyond_groups = batches - groups @ (groups.T @ batches)
        beyond_groups[np.abs(beyond_groups) < 1e-12] = 0
        cells = np.ix_(rows, present)
        values[cells] -= values[cells] @ np.linalg.pinv(beyond_groups, 1e-9).T @ batches.T
    flat = is_flat(table.values)
    values[flat] = table.values[flat]  # rounding must not give them a shape
    kept = f", keeping that of {' and '.join(filter(None, [group, by]))}" if group or by else ""
    sentence = f"The effect of {' and '.join(batch_keys(batch))} was removed by regression{kept}."
    return recorded(table, sentence, values=values)


def moderated_f_test(
    table: TableLike,
    group: str | None = None,
    by: str | None = None,
    batch: Batch = None,
    *,
    interaction: bool = False,
    period: float | None = None,
) -> FTest:
    """Test each gene for any difference between groups, as limma's eBayes(trend=TRUE) does.

    With few replicates a gene's own variance is a poor estimate, so it is pulled towards that of
    genes of similar expression (Smyth 2004). Scaling has made the variances of z-scores
    incomparable, so they get the ordinary F test, which scaling does not affect.

    Args:
        table: An annotated table of log values.
        group: The annotation that makes samples replicates.
        by: A second annotation. Each combination of the two is then a group.
        batch: Annotations whose effects are allowed for.
        interaction: Test only whether the response to `group` differs between the levels of `by`.
        period: Test for a rhythm of this length, in the unit of the times. Those are the levels of
            `group`, or else the columns' names. It needs no replicates.
    """
    table = as_table(table)
    return f_test(table, testable_design(table, Model(group, by, batch, interaction, period)))


def testable_design(table: Table, model: Model) -> Design:
    design = model.design(table)
    if not design.can_test:
        raise InputError(
            f"testing {model.group or 'the samples'} needs several groups and some replicates; use "
            "`top` to keep the most variable genes instead"
        )
    check_no_copies(table)
    return design


def f_test(table: Table, design: Design, filled: Bools | None = None) -> FTest:
    """`moderated_f_test`, for a design that can be tested.

    Cells that were `filled` give their group a level, but no degrees of freedom for the noise.
    """
    from scipy import special

    values = unit_scaled(table.values)
    means = row_means(values)
    centred = values - means[:, None]
    residual, residual_df = _residual_squares(centred, design.full)
    total, total_df = _residual_squares(centred, design.reduced)
    explained, effect_df = np.maximum(total - residual, 0), total_df - residual_df
    if filled is not None:
        residual, residual_df = _residual_squares(np.where(filled, np.nan, centred), design.full)
    rows = np.flatnonzero((effect_df > 0) & ~is_flat(table.values))
    result = FTest(*np.full((3, len(means)), np.nan))
    if not residual_df[rows].any():
        return result
    if is_z_scored(table):
        rows = rows[residual_df[rows] > 0]
        df = residual_df[rows]
        variances = np.maximum(residual[rows], 1e-12 * total[rows]) / df
    else:
        variances, df = _moderated_variances(residual[rows], residual_df[rows], means[rows])
    result.f[rows] = explained[rows] / effect_df[rows] / variances
    result.p[rows] = special.fdtrc(effect_df[rows], df, result.f[rows])
    result.fdr[:] = adjust_p(result.p)
    return result


def changing(
    table: TableLike,
    group: str | None = None,
    by: str | None = None,
    batch: Batch = None,
    fdr: float = FDR,
    *,
    interaction: bool = False,
    period: float | None = None,
) -> Table:
    """Keep the genes that pass `moderated_f_test` at this false discovery rate."""
    table, model = as_table(table), Model(group, by, batch, interaction, period)
    return keep_significant(table, model, f_test(table, testable_design(table, model)), fdr)


def keep_significant(table: Table, model: Model, test: FTest, fdr: float) -> Table:
    if not 0 < fdr <= 1:
        raise InputError(f"`fdr` is {fdr:g}, but must be a share from 0 to 1, such as 0.05")
    rate = f"at a false discovery rate of {fdr:g} (Benjamini and Hochberg 1995)"
    return keep_genes(table, test.fdr <= fdr, f"{model.description(table)} {rate}")


def is_z_scored(table: Table) -> bool:
    """Whether each gene was scaled, even if samples were since dropped or batches removed."""
    is_recorded = Z_SCORED in table.preparation or GIVEN_AS_Z_SCORES in table.preparation
    return is_recorded or are_z_scores(table.values) or were_z_scores(table.values)


def _moderated_variances(squares: Floats, df: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Each gene's posterior variance, and its degrees of freedom.

    The prior is a scaled inverse chi-square, fitted by the moments of the log variances.
    """
    from scipy import special

    known = df > 0
    variances, half = squares[known] / df[known], df[known] / 2
    variances = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    logs = np.log(variances) - special.digamma(half) + np.log(half)
    spline = _natural_spline(means, means[known])
    weights, _, rank, _ = np.linalg.lstsq(spline[known], logs, rcond=None)
    trend = spline @ weights
    scatter = np.square(logs - trend[known]).sum() / max(1, len(logs) - rank)
    excess = scatter - special.polygamma(1, half).mean()  # beyond what sampling alone gives
    if excess <= 0:
        return np.exp(trend), np.full(len(df), df.sum())
    low, high = 1e-8, 1e8
    for _ in range(60):  # invert the trigamma function, which falls
        middle = (low * high) ** 0.5
        low, high = (middle, high) if special.polygamma(1, middle) > excess else (low, middle)
    prior, prior_df = np.exp(trend + special.digamma(low) - np.log(low)), 2 * low
    posterior = (prior_df * prior + squares * known) / (prior_df + df)
    return posterior, np.minimum(prior_df + df, df.sum())


def _natural_spline(x: Floats, among: Floats) -> Floats:
    """A basis of natural cubic splines with up to four knots, at quantiles of `among`."""
    count = sum(len(among) >= needed for needed in (1, 3, 6, 30))
    knots = np.unique(np.quantile(among, np.linspace(0, 1, count)))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, slopes[:, :-1] - slopes[:, -1:]])[:, : len(knots)]


def _residual_squares(values: Floats, design: Floats) -> tuple[Floats, Floats]:
    """Each gene's sum of squares about its least-squares fit, and its degrees of freedom."""
    squares, df = np.zeros((2, len(values)))
    for rows, present in _by_pattern(values):
        basis, cells = _basis(design[present]), values[np.ix_(rows, present)]
        squares[rows] = squared_lengths(cells - cells @ basis @ basis.T)
        df[rows] = len(basis) - basis.shape[1]
    return squares, df


def _by_pattern(values: Floats) -> Iterator[tuple[list[int], list[int]]]:
    """Genes that have values in the same samples, and so share one fit, with those samples."""
    present, genes = ~np.isnan(values), dict[bytes, list[int]]()
    is_complete = present.all(axis=1)
    for row in np.flatnonzero(~is_complete).tolist():
        genes.setdefault(present[row].tobytes(), []).append(row)
    for rows in filter(None, [np.flatnonzero(is_complete).tolist(), *genes.values()]):
        if columns := np.flatnonzero(present[rows[0]]).tolist():
            yield rows, columns


def _basis(design: Floats) -> Floats:
    """Orthonormal columns that span the design's."""
    vectors, lengths, _ = np.linalg.svd(design, full_matrices=False)
    return np.asarray(vectors[:, lengths > 1e-9])


def _indicators(labels: Ints) -> Floats:
    return np.asarray(np.eye(labels.max() + 1)[labels])
