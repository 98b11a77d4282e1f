import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from kmeans import InputError, Table
from kmeans.analysis import changing, moderated_f_test, normalize, prepare, remove_batch
from tests.simulated_counts import simulate

LIMMA = """
if (!requireNamespace("limma", quietly = TRUE)) quit(status = 77)
y <- as.matrix(read.table("values"))
day <- factor(readLines("day")); donor <- factor(readLines("donor"))
test <- function(design) {
  fit <- limma::eBayes(limma::lmFit(y, design), trend = TRUE)
  limma::topTable(fit, 2:nlevels(day), Inf, sort.by = "none")[c("F", "P.Value", "adj.P.Val")]
}
save <- function(x, name) write.table(x, name, row.names = FALSE, col.names = FALSE, na = "nan")
save(test(model.matrix(~day)), "plain"); save(test(model.matrix(~day + donor)), "paired")
strain <- factor(donor == "d1"); angle <- 2 * pi * as.numeric(sub("Day", "", day)) / 14
last <- function(design, count) {
  fit <- limma::eBayes(limma::lmFit(y, design), trend = TRUE)
  terms <- ncol(design) - count + seq_len(count)
  limma::topTable(fit, terms, Inf, sort.by = "none")[c("F", "P.Value", "adj.P.Val")]
}
save(last(model.matrix(~day * strain), 4), "interaction")
save(last(model.matrix(~cos(angle) + sin(angle)), 2), "period")
save(limma::removeBatchEffect(y, donor, design = model.matrix(~day)), "removed")
save(limma::normalizeQuantiles(y), "quantiles")
"""


def logs(**design):
    counts = simulate(genes=1000, per_module=20, donor_sd=0.3, **design).table
    return prepare(counts, auto=True, group="day").table


def with_annotations(**annotations):
    values = np.random.default_rng(0).normal(size=(40, len(annotations["group"])))
    return replace(Table.from_array(values), annotations=annotations)


@pytest.mark.parametrize("has_gaps", [False, True])
def test_results_equal_limmas(tmp_path, has_gaps):
    table = logs(replicates=[2, 4, 3, 3, 2])
    if has_gaps:
        table.values[::7, 3] = table.values[::11, 6] = np.nan
    np.savetxt(tmp_path / "values", table.values)
    for key, cells in table.annotations.items():
        (tmp_path / key).write_text("\n".join(cells) + "\n")
    if not shutil.which("Rscript"):
        pytest.skip("needs R")
    if (status := subprocess.run(["Rscript", "-e", LIMMA], cwd=tmp_path).returncode) == 77:
        pytest.skip("needs limma")
    assert status == 0
    # For a gene with gaps, limma's F borrows the complete genes' correlations; ours is exact.
    rows = ~np.isnan(table.values).any(axis=1)
    table.annotations["strain"] = [str(donor == "d1") for donor in table.annotations["donor"]]
    models = {"plain": {}, "paired": {"batch": "donor"}, "period": {"period": 14}}
    if not has_gaps:  # which would empty a cell of the design
        models["interaction"] = {"by": "strain", "interaction": True}
    for name, model in models.items():
        ours = np.transpose(moderated_f_test(table, "day", **model))
        columns = slice(2 if has_gaps else 3)
        theirs = np.loadtxt(tmp_path / name)
        np.testing.assert_allclose(ours[rows, columns], theirs[rows, columns], rtol=1e-6)
    removed, expected = remove_batch(table, "donor", "day").values, np.loadtxt(tmp_path / "removed")
    estimable = ~np.isnan(table.values[:, 3])
    np.testing.assert_allclose(removed[estimable], expected[estimable], rtol=1e-9)
    quantiles = normalize(table, "quantile").values
    np.testing.assert_allclose(quantiles, np.loadtxt(tmp_path / "quantiles"), rtol=1e-9)


def test_values_recorded_from_limma():
    """limma 3.54.1: eBayes(lmFit(y, model.matrix(~group)), trend = TRUE)."""
    gene, column = np.ogrid[1:61, 1:8]
    values = gene / 6 + np.sin(gene * column**2) * (1 + gene % 5) / 5 + (column > 5) * (gene < 4)
    table = replace(Table.from_array(values), annotations={"group": list("aabbbcc")})
    test = moderated_f_test(table, "group")
    assert test.f[:3] == pytest.approx([2.7535836, 5.422839, 8.8248451], rel=1e-6)
    assert test.p[:3] == pytest.approx([0.13502404, 0.04044126, 0.013639554], rel=1e-6)
    assert test.fdr == pytest.approx(stats.false_discovery_control(test.p))


def test_magnitude_changes_nothing():
    table = logs()
    tiny = replace(table, values=table.values * 1e-200)
    assert moderated_f_test(tiny, "day").p == pytest.approx(moderated_f_test(table, "day").p)


def test_allowing_for_donors_finds_more_and_flat_genes_are_not_tested():
    table = logs()
    table.values[0] = 5
    assert len(changing(table, "day", batch="donor").names) > len(changing(table, "day").names)
    assert np.isnan(moderated_f_test(remove_batch(table, "donor", "day"), "day").p[0])


def test_an_unbalanced_batch_goes_and_the_groups_difference_stays():
    table = with_annotations(group=list("aaaabbbb"), run=list("xxxyxyyy"))
    table.values[0] = np.array([0, 0, 0, 0, 3, 3, 3, 3]) + 10 * np.array([0, 0, 0, 1, 0, 1, 1, 1])
    assert remove_batch(table, "run", "group").values[0] == pytest.approx([5] * 4 + [8] * 4)


def test_a_second_factor_finds_a_response_that_only_one_genotype_has():
    table = with_annotations(group=list("aaabbb" * 2), genotype=list("wwwwwwkkkkkk"))
    table.values[0] += 8 * np.array([0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0])
    assert list(changing(table, "group").names) == []
    assert "0" in changing(table, "group", "genotype").names


@pytest.mark.parametrize("batches", ["xxxyyyzzz", "xxyzzwvvu", "xyxyxyzzz", "abcdefghi"])
def test_a_confounded_batch_is_refused(batches):
    table = with_annotations(group=list("aaabbbccc"), run=list(batches))
    for step in (
        lambda: remove_batch(table, "run", "group"),
        lambda: changing(table, "group", batch="run"),
    ):
        with pytest.raises(InputError, match="confounded"):
            step()


def test_a_test_needs_replicates():
    with pytest.raises(InputError, match="some replicates"):
        changing(with_annotations(group=list("abc")), "group")


def test_a_batch_is_not_subtracted_from_raw_counts():
    with pytest.raises(InputError, match="log values"):
        prepare(simulate(genes=300, per_module=0).table, batch="donor")
