"""Null data must stay null, however its samples were copied or split."""

from dataclasses import replace

import numpy as np
import pytest

from kmeans import InputError, Table, analyze
from kmeans.analysis import moderated_f_test, prepare

GENES = [f"g{n}" for n in range(2500)]


def lanes_of_six_mice(mice, biological_sd=0.25):
    rng = np.random.default_rng(0)
    levels = rng.lognormal(4, 1.5, (len(GENES), 1)) * rng.lognormal(
        0, biological_sd, (len(GENES), 6)
    )
    counts = rng.poisson(levels.repeat(4, axis=1) * rng.uniform(0.7, 1.3, 24)).astype(float)
    sheet = {"group": ["a"] * 12 + ["b"] * 12, "mouse": np.repeat(list(mice), 4).tolist()}
    sheet["cell"] = list("wxyz") * 6
    return Table(GENES, counts, [f"s{n}" for n in range(24)], annotations=sheet)


@pytest.mark.parametrize("mice", ["123456", "123123"])
def test_lanes_stop_a_test_until_they_are_added_up(mice):
    table = lanes_of_six_mice(mice)
    with pytest.raises(InputError, match=r'same mouse differ by little.*combine="mouse"'):
        analyze(table, group="group")
    found = analyze(table, group="group", combine="mouse")
    assert found.clustering is None
    assert np.array_equal(
        found.prepared.measured.values, table.values.reshape(-1, 6, 4).sum(axis=2)
    )


def test_a_factor_that_merely_crosses_quiet_replicates_is_no_lane():
    table = lanes_of_six_mice("123456", biological_sd=0)
    del table.annotations["mouse"]
    assert analyze(table, group="group").clustering is None


def test_values_that_are_not_counts_are_averaged():
    table = lanes_of_six_mice("123456")
    logs = replace(table, values=np.log2(table.values + 1))
    combined = prepare(logs, group="group", combine="mouse").table
    assert combined.conditions == list("123456")
    assert np.allclose(combined.values, logs.values.reshape(-1, 6, 4).mean(axis=2))


def test_copied_columns_are_refused_in_a_test():
    table = lanes_of_six_mice("123456").with_conditions(np.array([0, 4, 8, 12, 16, 20]))
    table.values[:, 1] = table.values[:, 0]
    for test in analyze, moderated_f_test:
        with pytest.raises(InputError, match=r"samples s0 and s4 .* have identical values"):
            test(table, group="group")


def test_lanes_are_noticed_where_replicates_are_numbered_within_another_factor():
    table = lanes_of_six_mice("123456")
    table.annotations["time"] = (["0h"] * 6 + ["8h"] * 6) * 2
    table.annotations["mouse"] = np.tile(np.repeat(["1", "2", "3"], 2), 4).tolist()
    del table.annotations["cell"]
    rng = np.random.default_rng(1)
    levels = 200 * rng.lognormal(0, 0.25, (len(GENES), 12))
    table = replace(table, values=rng.poisson(levels.repeat(2, axis=1)).astype(float))
    with pytest.raises(InputError, match="same mouse differ by little"):
        analyze(table, group="group")
    with pytest.raises(InputError, match="same mouse also differ in time"):
        analyze(table, group="group", combine="mouse")
    assert len(prepare(table, group="group", by="time", combine="mouse").table.conditions) == 12


def test_different_mice_are_not_added_up_for_sharing_a_lane():
    with pytest.raises(InputError, match="same cell also differ in mouse"):
        analyze(lanes_of_six_mice("123456"), group="group", combine="cell")
