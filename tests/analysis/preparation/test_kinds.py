"""One experiment, as each kind of values: all must be recognised, and give its modules."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from kmeans import InputError
from kmeans.analysis import moderated_f_test, prepare, value_kind
from kmeans.analysis.preparation.kinds import advice
from kmeans.formats.tables.conversion import as_table
from tests.simulated_counts import simulate

SIMULATION = simulate(genes=5000, per_module=60)
COUNTS, RANDOM = SIMULATION.table.values, np.random.default_rng(0)
RATES = COUNTS / RANDOM.lognormal(0.7, 0.7, (len(COUNTS), 1))
TPM = RATES / RATES.sum(axis=0) * 1e6
LOGS = np.log2(COUNTS / SIMULATION.depths + 0.5)
LOG_RATIOS = LOGS - LOGS.mean(axis=1, keepdims=True)
GAPS = np.where(RANDOM.random(COUNTS.shape) < 0.05, np.nan, 1)
METHYLATION = RANDOM.beta(0.5, 0.5, (3000, 1)) * RANDOM.uniform(0.9, 1, (3000, 8))
FORMS = {
    "counts": ("counts", COUNTS),
    "counts with gaps": ("counts", COUNTS * GAPS),
    "estimated counts": ("counts", COUNTS * RANDOM.uniform(0.95, 1.05, COUNTS.shape)),
    "TPM": ("tpm", TPM),
    "shares": ("tpm", TPM / 1e6),
    "percentages": ("tpm", TPM / 1e4),
    "FPKM": ("tpm", TPM * 0.2),
    "array": ("intensities", COUNTS * 7.3 + RANDOM.normal(100, 10, COUNTS.shape)),
    "array less background": ("intensities", COUNTS * 5 + RANDOM.normal(0, 20, COUNTS.shape)),
    "mass spectra": ("intensities", np.where(COUNTS > 3, COUNTS * 1e5, np.nan)),
    "log counts": ("log", np.log2(COUNTS + 1)),
    "log CPM": ("log", (LOGS - 5) * GAPS),
    "ratios": ("ratios", 2**LOG_RATIOS),
    "log ratios": ("log-ratios", LOG_RATIOS),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_kind_is_recognised_and_prepared(form):
    kind, values = FORMS[form]
    table = replace(SIMULATION.table, values=values)
    prepared = prepare(table, auto=True, group="day", fdr=0.05)
    assert (prepared.kind, prepared.cautions) == (kind, [])
    is_kept = np.isin(table.names, prepared.table.names)
    assert is_kept[SIMULATION.modules >= 0].mean() > 0.9
    assert np.mean(SIMULATION.modules[is_kept] < 0) < 0.12
    assert (advice(table) is None) == (
        kind in ("log", "log-ratios", "ratios") or values.max() < 100
    )
    assert advice(prepared) is None


@pytest.mark.parametrize("form", [*FORMS, "methylation"])
@pytest.mark.parametrize("cell", [0, -500, 0.5, 1e9])
def test_no_single_cell_changes_the_kind(form, cell):
    kind, values = FORMS.get(form, ("fractions", METHYLATION))
    values = values.copy()
    values[0, 0] = cell
    assert value_kind(values) == kind


@pytest.mark.parametrize("values", [METHYLATION, FORMS["ratios"][1], FORMS["array"][1], LOGS + 3])
@pytest.mark.parametrize("cell", [0, -500])
def test_no_single_cell_starts_a_filter(values, cell):
    values = values.copy()
    values[0, 0] = cell
    assert prepare(values, auto=True).removed == {}


def test_where_kinds_fit_alike_the_user_chooses():
    scaled = COUNTS[:300] / SIMULATION.depths * 0.9
    assert value_kind(scaled) == "unclear"
    with pytest.raises(InputError, match=r'values="counts".* or `values="tpm"'):
        prepare(scaled, auto=True)
    assert prepare(scaled, auto=True, values="tpm").kind == "tpm"


def test_z_scores_get_the_test_that_scaling_does_not_affect():
    logs = replace(SIMULATION.table, values=LOGS).with_rows(COUNTS.min(axis=1) > 0)
    scores = replace(logs, values=stats.zscore(logs.values, axis=1).round(6))
    days = np.array(logs.annotations["day"])
    expected = stats.f_oneway(*(logs.values[:, days == day] for day in set(days)), axis=1).pvalue
    assert np.allclose(moderated_f_test(scores, "day").p, expected, rtol=1e-3, atol=1e-12)
    prepared = prepare(scores, auto=True, group="day", fdr=0.05, drop_conditions=["s1"])
    assert prepared.kind == "z-scores"
    assert "ordinary F test" in prepared.table.preparation[-1]
    assert len(prepared.table.names) > 0.7 * (SIMULATION.modules >= 0).sum()


def test_counts_per_million_are_no_longer_treated_as_counts():
    scaled = prepare(COUNTS, auto=True, normalize="cpm").table.preparation
    assert "value of 1 or more" in scaled[-2]
    assert scaled[-1].endswith("log2(value + 1).")


def test_a_sample_without_values_is_left_out():
    logs = np.column_stack([LOGS, np.full(len(LOGS), np.nan)])
    assert prepare(logs, auto=True).cautions == ["Samples left out: 16."]


def test_large_centred_values_are_not_taken_for_intensities():
    assert advice(RANDOM.normal(0, 500, (200, 6))) is None


def test_the_guess_and_each_of_its_choices_can_be_overridden():
    steps = prepare(TPM, values="counts", normalize="none", min_expression=0, log2=True).table
    np.testing.assert_array_equal(steps.values, np.log2(TPM + 1))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("rnaseq/airway_rawcounts.csv.gz", "counts"),
        ("rnaseq/Leukemia_hgu95av2.gct.gz", "intensities"),
        ("tables/counts.rpkm.csv", "tpm"),
        ("tables/GSE20986_series_matrix.txt.gz", "log"),
        ("tables/Dunham2002.pcl", "log-ratios"),
        ("studies/embryo.csv.gz", "ratios"),
        ("studies/GSE3431_series_matrix.txt.gz", "intensities"),
        ("studies/pombe_counts.csv.gz", "counts"),
    ],
)
def test_real_tables(reference, name, kind):
    assert value_kind(reference / name) == kind


@pytest.mark.parametrize("spoil", [lambda z: z[:, :-1], lambda z: z.clip(-1.5, 1.5)])
def test_z_scores_that_lost_a_sample_or_were_clipped_get_the_ordinary_test(spoil):
    values = np.random.default_rng(0).normal(size=(1000, 8))
    values[:100, :4] += 12
    z = spoil(stats.zscore(values, axis=1, ddof=1))
    groups = list("aaaabbbb")[: z.shape[1]]
    table = replace(as_table(z), annotations={"group": groups})
    expected = stats.f_oneway(z[:, :4], z[:, 4:], axis=1).pvalue
    assert np.allclose(moderated_f_test(table, "group").p, expected)


@pytest.mark.parametrize("digits", [0, 1])
def test_percentages_are_not_filtered_as_counts(digits):
    values = (100 * np.random.default_rng(0).beta(0.5, 0.5, (1000, 6))).round(digits)
    with pytest.raises(InputError, match='values="fractions"'):
        prepare(values, auto=True)
