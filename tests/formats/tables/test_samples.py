"""Every sample is a condition, and nothing else is; in files and in DataFrames."""

import json
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from kmeans import InputError, InputWarning, read_table
from kmeans.analysis import prepare
from kmeans.formats.tables.conversion import as_table
from tests.formats.tables.made import COUNTS, GENES, KINDS, LOGS, N, each, made, text_of

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
TABLES = {
    "DESeq2": f"id=id|baseMean=level|log2FoldChange=log|lfcSE=p|stat=log|pvalue=p|padj=p|{COUNTS}",
    "edgeR": f"gene=id|{COUNTS}|logFC=log|logCPM=log|F=level|PValue=p|FDR=p",
    "edgeR LRT": f"gene=id|logFC=log|logCPM=log|LR=level|PValue=p|FDR=p|{COUNTS}",
    "limma": "ID=id|logFC=log|CI.L=log|CI.R=log|AveExpr=level|t=log|P.Value=p|adj.P.Val=p|B=log|"
    + each("*{}_log2CPM=log"),
    "limma contrasts": f"ID=id|{each('*logFC.{}=log|t.{}=log|P.Value.{}=p', 'heat cold salt')}",
    "limma fit": f"ID=id|{each('*logFC.{}=log', 'heat cold')}|{each('t.{}=log', 'heat cold')}|"
    + each("P.Value.{}=p", "heat cold"),
    "DESeq2 contrasts": "gene=id|baseMean=level|"
    + each("*{}_log2FoldChange=log|{}_lfcSE=p|{}_stat=log|{}_pvalue=p|{}_padj=p"),
    "Seurat": f"gene=id|p_val=p|avg_log2FC=log|pct.1=p|pct.2=p|p_val_adj=p|{LOGS}",
    "sleuth": f"target_id=id|pval=p|qval=p|b=log|se_b=p|mean_obs=level|var_obs=p|{LOGS}",
    "Perseus": f"Gene=id|{LOGS}|-Log Student's T-test p-value=level|"
    "Student's T-test q-value=p|Student's T-test Difference=log",
    "spreadsheet statistics": f"gene=id|{LOGS}|Fold change=level|p-value=p|Mean=log|SD=p",
    "means and errors": f"gene=id|{each('*{}_mean=level|{}_sd=p|{}_n=small')}",
    "means and a test": "gene=id|*mean_ctl=level|*mean_trt=level|log2FC=log|padj=p",
    "BioMart": "Gene stable ID=id|Gene name=symbol|Chromosome/scaffold name=small|"
    f"Gene start (bp)=big|Gene end (bp)=bigger|Gene % GC content=level|NCBI gene ID=big|{COUNTS}",
    "biomaRt": "ensembl_gene_id=id|external_gene_name=symbol|entrezgene_id=big|"
    f"start_position=big|end_position=bigger|transcript_length=big|{COUNTS}",
    "Novogene": f"gene_id=id|{COUNTS}|gene_name=symbol|gene_chr=small|gene_start=big|"
    "gene_end=bigger|gene_strand=class|gene_length=big|gene_biotype=class|tf_family=dash",
    "GRanges": f"seqnames=class|start=big|end=bigger|width=big|strand=class|gene_id=id|{COUNTS}",
    "span": f"gene=id|Chr=small|Start=big|End=bigger|{COUNTS}",
    "HOMER": "Transcript/RepeatID (cmd=analyzeRepeats.pl rna)=id|chr=class|start=big|end=bigger|"
    f"strand=class|Length=long|Copies=small|Annotation/Divergence=text|{COUNTS}",
    "tximport": f"gene_id=id|gene_name=symbol|EffectiveLength=long|{COUNTS}",
    "exonic length": f"gene=id|{COUNTS}|exonic_length_bp=big|GC content=p|EntrezID=big",
    "length in kb": f"gene=id|Length (kb)=p|{COUNTS}",
    "unknown row number": f"gene=id|{COUNTS}|orig=row",
    "R's row numbers": f"X=row|X.1=row|gene=id|{COUNTS}",
    "readr's row numbers": f"...1=row|gene=id|{COUNTS}",
    "Cuffdiff": "tracking_id=id|class_code=dash|nearest_ref_id=dash|gene_short_name=symbol|"
    "locus=text|length=big|coverage=dash|"
    + each("*{}_FPKM=level|{}_conf_lo=level|{}_conf_hi=level|{}_status=class"),
    "Cuffdiff counts": "tracking_id=id|"
    + each("*{}_count=level|{}_count_variance=level|{}_count_uncertainty_var=level"),
    "Cuffdiff test": "test_id=id|gene=symbol|sample_1=class|sample_2=class|*value_1=level|"
    "*value_2=level|log2(fold_change)=log|test_stat=log|p_value=p|q_value=p|significant=class",
    "MaxQuant": f"Protein IDs=id|Gene names=symbol|{each('Peptides {}=small')}|Score=level|"
    f"Intensity=big|{each('Intensity {}=big|iBAQ {}=big|*LFQ intensity {}=big')}|id=row",
    "MaxQuant through R": f"Protein.IDs=id|{each('Intensity.{}=big|*LFQ.intensity.{}=big')}",
    "MaxQuant without LFQ": "Protein IDs=id|Razor + unique peptides=small|Intensity=big|"
    + each("*Intensity {}=big|MS/MS count {}=small"),
    "MaxQuant TMT": "Protein IDs=id|Intensity=big|"
    + each("*Reporter intensity corrected {}=big|Reporter intensity {}=big", "1 2 3"),
    "FragPipe": "Protein=id|Gene=symbol|Protein Length=big|Combined Spectral Count=small|"
    + each("{} Spectral Count=small|{} Intensity=big|*{} MaxLFQ Intensity=big"),
    "DIA-NN": "Protein.Group=id|Genes=symbol|N.Sequences=small|N.Proteotypic.Sequences=small|"
    + each("*D:\\stat\\length\\{}.raw=long"),
    "Proteome Discoverer": "Checked=class|Master=class|Accession=id|Score=level|# PSMs=small|"
    + each("Abundance: {}=big|*Abundances (Normalized): {}=big"),
    "Spectronaut": f"PG.ProteinGroups=id|PG.Qvalue=p|{each('*[1] {}.PG.Quantity=long')}",
    "GenomeStudio": f"PROBE_ID=id|{each('*{}.AVG_Signal=level|{}.Detection Pval=p')}|GI=big",
    "GEO's Illumina": f"ID_REF=id|{each('*SAMPLE {}=level|Detection Pval {}=p')}",
    "NOISeq": f"gene=id|{COUNTS}|M=log|D=level|prob=p|ranking=log",
    "metabolites": f"Compound=id|m/z=long|RT [min]=level|{COUNTS}",
    "NanoString": f"CodeClass=class|Name=id|{COUNTS}",
    "DESeq2's fit": f"gene=id|{LOGS}|baseVar=level|dispFit=p|deviance=level|maxCooks=p",
    "XCMS": f"name=id|fold=level|tstat=log|pvalue=p|mzmed=long|rtmin=level|npeaks=small|{LOGS}",
    "HOMER's peaks": f"PeakID=id|Peak Score=level|Distance to TSS=big|{LOGS}",
    "ANOVA": f"gene=id|{LOGS}|F value=level|Pr(>F)=p",
    "numbered contrasts": f"gene=id|{LOGS}|logFC_day1=log|avg_log2FC_2=log",
    "earlier clusters": f"gene=id|cluster=small|silhouette=log|{LOGS}",
    # These must stay as they are.
    "unknown headings": f"gene=id|*EG=bigger|*whatever=p|{COUNTS}",
    "patients": f"gene=id|{each('*{}=count', 'Healthy_1 Healthy_2 COV_1 COV_2 COV_3 COV_4 COV_5')}",
    "barcodes": f"gene=id|{each('*TCGA-{}-01=log', 'A1-A0SD BH-A0B3 BH-A0DK')}",
    "lymphocytes and a test": f"gene=id|logFC=log|P.Value=p|{each('*{}=log', 'T B NK F')}",
    "relatives": f"gene=id|{each('*{}=count', 'FDR_1 FDR_2 adj_P1 LEN RANK Score')}",
    "letters": f"gene=id|{each('*{}=log', 'A B C D E F P Q T Z')}",
    "letters and a test": f"gene=id|{each('*{}=log', 'A B C D E F')}|pvalue=p",
    "times and a test": f"gene=id|padj=p|{each('*{}=log', 'T1 T2 T3')}",
    "stages as counts": f"gene=id|{each('*{}=count', 'start middle end recovery')}",
    "growth phases": f"gene=id|{each('*{}=count', 'log_1 log_2 stat_1 stat_2')}|padj=p",
    "diets": f"gene=id|{each('*{}=count', 'SD_1 SD_2 HFD_1 HFD_2')}",
    "day lengths": f"gene=id|{each('*{}=log', 'SD LD short_day_length long_day_length')}",
    "brain regions": f"gene=id|{each('*{}=count', 'FC_1 FC_2 HC_1 HC_2')}",
    "fractions": f"gene=id|{each('*{}=count', 'Total Polysome Monosome total_2')}",
    "minutes": f"gene=id|{each('*{} min=count', '0 15 30')}",
    "exercise": f"gene=id|{each('*{}=level', 'rest low_intensity high_intensity')}",
    "food": f"gene=id|{each('*{}=count', 'raw_1 raw_2 raw_3 raw_4 raw_5 cooked_1')}",
    "oxygen": f"gene=id|{each('*{}=count', 'WT_norm WT_hypo KO_norm KO_hypo')}",
    "iron": f"gene=id|{each('*{}=count', 'WT_ID WT_IS lipid hybrid')}",
    "markers": f"gene=id|{each('*{}=count', 'CD4_pos CD4_neg PR_pos PR_neg STAT3_KO')}",
    "cell clusters": f"gene=id|{each('*cluster_{}=level', '0 1 2')}",
    "only p-values": f"gene=id|{each('*padj_{}=p')}",
    "only means": f"gene=id|{each('*mean_{}=level')}",
    "only scores": f"gene=id|{each('*zscore_{}=log')}",
    "one deep sample": f"gene=id|{COUNTS}|*pool=bigger",
    "one sample": "Geneid=id|Length=big|*s1=count",
    "one fold change": "gene=id|*log2FC=log",
    "B cells": f"gene=id|{each('*{}=count', 'Naive GC Memory NO')}",
    "drugs": f"gene=id|{each('*{}=count', 'Len_1 Len_2 full_length_1 DMSO_1 DMSO_2')}",
    "sleep": f"gene=id|{each('*{}=count', 'WT KO WT_SD KO_SD WT_N KO_N')}",
    "journeys": "driver=id|*distance=level|*speed=level",
    "names last": f"{LOGS}|=id",
    "flowers": "kind=id|*sepal length=level|*sepal width=level|*petal length=level",
}


def expressed(samples):
    """Counts that agree from sample to sample, as real ones do."""
    rng = np.random.default_rng(0)
    levels = rng.lognormal(4, 2, (300, 1)) * rng.lognormal(0, 0.3, (300, len(samples)))
    return pd.DataFrame(rng.poisson(levels), [f"g{row}" for row in range(300)], samples)


@pytest.mark.parametrize(
    "samples",
    [
        "MZ FO T1 T2",
        "ctl_1 ctl_2 AVG_1 AVG_2",
        "median_nerve_1 median_nerve_2 ulnar_1 ulnar_2",
        "NT_start NT_end KD_start KD_end",
        "LFC1 LFC2 HFC1 HFC2",
        "over_expression_1 over_expression_2 over_expression_3 control",
    ],
)
def test_samples_that_are_called_like_something_else_stay(read, samples):
    assert read(expressed(samples.split()).to_csv()).conditions == samples.split()


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        ("avg_1", lambda frame: frame.iloc[:, :2].mean(axis=1)),
        ("rank", lambda frame: frame.sum(axis=1).rank(method="first")),
        ("SD", lambda frame: frame.std(axis=1)),
        ("cv", lambda frame: frame.std(axis=1) / frame.mean(axis=1)),
        ("Gesamt", lambda frame: frame.sum(axis=1)),
        ("Mittel", lambda frame: frame.mean(axis=1).round(1)),
        ("mean_b", lambda frame: frame.iloc[:, 1::2].mean(axis=1)),
    ],
)
def test_columns_worked_out_from_the_samples_are_set_aside(read, heading, column):
    frame = expressed(["wt_a", "wt_b", "ko_a", "ko_b"]) + 0.5
    text = frame.assign(**{heading: column}).sample(frac=1, random_state=0).to_csv()
    with pytest.warns(InputWarning, match=f"set aside.*: {heading};"):
        assert read(text).conditions == list(frame)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(np.arange(60).reshape(20, 3), columns=list("abc")),
        expressed(["a"]).assign(b=lambda frame: frame.a, c=lambda frame: frame.a),
        expressed(list("abc")).rank(method="first"),
        expressed(list("abc")).assign(Total=lambda f: f.sum(axis=1) + (f.index == "g299")),
        expressed(["0 min", "15 min", "30 min"]),
    ],
    ids=["a steady rise", "copies", "ranks", "a total but for one row", "minutes"],
)
def test_columns_that_only_resemble_derived_ones_stay(frame):
    assert as_table(frame).conditions == list(frame)


ORDINARY = (
    "liver brain median_nerve mean_arterial Total GC MZ BH COV Healthy WT KO T B F SD NT start end "
    "FDR_case Len score rank size var max ctrl mock input pos neg AVG prob stat FC log se n p q"
)
SAMPLE_NAMES = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "TCGA-", "d3_"]),
    st.sampled_from(ORDINARY.split()),
    st.sampled_from(["", "", "_1", "_2", "-A0B3", " rep 2"]),
)


@settings(max_examples=150)
@given(st.lists(SAMPLE_NAMES, min_size=2, max_size=9, unique=True), st.integers(0, 999))
def test_ordinary_names_and_any_order_of_rows_lose_no_column(tmp_path_factory, names, seed):
    rng = np.random.default_rng(seed)
    kinds = rng.choice(["count", "level", "log", "p", "bigger"], len(names))
    frame = pd.DataFrame({name: KINDS[kind](rng) for name, kind in zip(names, kinds)}, GENES)
    path = tmp_path_factory.getbasetemp() / "ordinary.csv"
    for order in rng.permutation(N), frame.var(axis=1).argsort(), frame.iloc[:, 0].argsort():
        frame.iloc[order].to_csv(path)
        for table in read_table(path), as_table(frame.iloc[order]):
            assert (table.conditions, len(table.names)) == (names, N)


def test_a_sheet_says_which_columns_are_samples(read):
    frame = expressed(["Length", "Mean", "s1"]).assign(Total=lambda f: f.sum(axis=1), padj=0.5)
    sheet = {"Length": "a", "Mean": "a", "s1": "b", "Total": "b"}
    assert read(frame.to_csv(), samples=sheet).conditions == list(sheet)
    assert prepare(frame, samples=sheet).table.conditions == list(sheet)
    with pytest.raises(InputError, match=r"lacks 1 sample of the table \(EG\)"):
        prepare(frame.assign(EG=7157), samples=sheet)
    both = made(f"gene=id|{each('{}_count=count|{}_fpkm=level', 'a b')}")[0]
    assert as_table(both, samples={"a_fpkm": "x", "b_fpkm": "y"}).conditions == ["a_fpkm", "b_fpkm"]


def test_a_sample_that_is_mostly_a_word_is_an_error_and_not_set_aside(read):
    rows = "".join(f"g{n}\t{n}.5\t{'ND' if n % 4 else n}\n" for n in range(40))
    with pytest.raises(InputError, match="line 3, column 3: 'ND'"):
        read("gene\ta\tb\n" + rows)


def test_real_tables_keep_every_sample(reference):
    assert len(read_table(reference / "tables" / "tcga_breast.txt").conditions) == 526


def test_scikit_learns_breast_cancer_frame_is_whole():
    frame = load_breast_cancer(as_frame=True).data
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.array_equal(as_table(frame).values, frame)


def test_matrix_market_is_refused_by_name(read):
    with pytest.raises(InputError, match="is a Matrix Market file"):
        read("%%MatrixMarket matrix coordinate integer general\n3 2 2\n1 1 5\n3 2 7\n")


def test_expression_atlas_quartiles_are_read_as_their_medians(read):
    rows = "E1\tTSPAN6\t1,2,3,4,5\t0.1,0.1,0.2,0.3,0.4\nE2\tTNMD\t0,0,0,0,0\t7,8,9,9,12\n"
    table = read("Gene ID\tGene Name\tg1\tg2\n" + rows)
    assert (table.conditions, table.values.tolist()) == (["g1", "g2"], [[3, 0.2], [0, 9]])
    with pytest.raises(InputError, match="holds no numbers"):
        read("id\tsymbol\tg1\tg2\n" + rows)


def test_an_index_holds_no_samples():
    frame = expressed(["a", "b", "extra"]).set_index("extra", append=True)
    assert as_table(frame).conditions == ["a", "b"]


@pytest.mark.parametrize("name", TABLES)
def test_only_samples_are_conditions(read, name):
    frame, samples = made(TABLES[name])
    for table in read(text_of(frame)), as_table(frame):
        assert (table.conditions, table.names) == (samples, GENES)
        assert np.array_equal(table.values, frame[samples])
        if "=symbol" in TABLES[name]:
            assert table.descriptions[3] == "SYM3"
        assert all(c in " ".join(table.notes) for c in frame if c not in samples)


@pytest.mark.parametrize(
    ("columns", "choices"),
    [
        ("Name=id|Length=big|EffectiveLength=long|TPM=level|NumReads=level", "TPM NumReads"),
        ("target_id=id|length=big|eff_length=long|est_counts=level|tpm=level", "est_counts tpm"),
        (
            "gene_id=id|transcript_id(s)=text|length=long|effective_length=long|"
            "expected_count=level|TPM=level|FPKM=level",
            "expected_count TPM FPKM",
        ),
        (
            "Gene ID=id|Reference=class|Strand=class|Start=big|End=bigger|FPKM=level|TPM=level",
            "FPKM TPM",
        ),
        (f"gene=id|{each('{}_count=count|{}_fpkm=level')}", "*_count *_fpkm"),
        (f"gene=id|{each('{}=count')}|{each('norm.{}=level')}", "2-4 norm.*"),
        ("gene=id|baseMean=level|log2FoldChange=log|pvalue=p|padj=p", "log2FoldChange"),
    ],
)
def test_a_choice_of_measures_is_the_users(read, columns, choices):
    text = text_of(made(columns)[0])
    with pytest.raises(InputError) as error:
        read(text)
    assert re.findall(r'columns="(.*?)"', str(error.value)) == choices.split()
    assert len({read(text, columns=choice).values.shape for choice in choices.split()}) == 1


@pytest.mark.parametrize("name", EXPECTED)
def test_the_cases_as_files_and_as_frames(name):
    table = read_table(CASES / name)
    assert (len(table.names), table.conditions) == tuple(EXPECTED[name].values())[:2]
    if name not in ("short_header_trailing_tab.tsv", "time_row.csv"):  # pandas takes no time row
        for index in (None, 0):
            frame = pd.read_csv(CASES / name, sep=None, engine="python", index_col=index)
            same = as_table(frame)
            assert (same.names, same.conditions) == (table.names, table.conditions)
            assert same.annotations == table.annotations
            np.testing.assert_array_equal(same.values, table.values)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("trt_2,ctl_1", "trt_2 ctl_1"),
        ("TRT*", "trt_1 trt_2"),
        ("*_1, Length", "ctl_1 trt_1 Length"),
        ("3-5", "ctl_1 ctl_2 trt_1"),
        ("ctl_2:trt_2", "ctl_2 trt_1 trt_2"),
        ([3, "trt_?"], "ctl_1 trt_1 trt_2"),
    ],
)
def test_columns_are_chosen_by_name_pattern_or_range(wanted, found):
    assert read_table(CASES / "with_length.tsv", columns=wanted).conditions == found.split()


def test_columns_in_a_command(cli, refused):
    assert "x 2 conditions" in cli(CASES / "htseq.tsv", 2, "euclidean", "x", "--columns", "t*").err
    message = refused(CASES / "htseq.tsv", 2, "euclidean", "x", "--columns", "trt1")
    assert re.search(r"--columns.*trt_1", message)


def test_maxquant(reference):
    path = reference / "tables" / "proteinGroups.txt.gz"
    frame = pd.read_csv(path, sep="\t", float_precision="round_trip")
    real = frame[frame["Reverse"].isna() & frame["Potential contaminant"].isna()]
    for table in read_table(path), as_table(frame):
        assert table.names == real["Protein IDs"].tolist()
        np.testing.assert_array_equal(table.values, real.filter(like="LFQ").replace(0, np.nan))


@pytest.mark.parametrize(
    ("samples", "others"),
    [
        ("a1 a2", "Chromosome Start Stop"),
        ("a1 a2", "seqid start end"),
        ("a1 a2", "m/z RT"),
        ("a1 a2", "logFC.a logFC.b logCPM F PValue FDR"),
        ("a1 a2", "logFC AveExpr t adj.P.Val B"),
        ("a1 a2", "baseMean log2FoldChange lfcSE stat padj"),
        ("Control FDR T2D", "padj"),
        ("TSS CDS UTR", "Length"),
    ],
)
def test_part_of_a_programs_headings(tmp_path, samples, others):
    header = ["gene", *samples.split(), *others.split()]
    values = np.random.default_rng(0).random((9, len(header) - 1))
    lines = [header, *([f"G{n}", *map(str, row)] for n, row in enumerate(values))]
    (tmp_path / "t.csv").write_text("\n".join(map(",".join, lines)))
    assert read_table(tmp_path / "t.csv").conditions == samples.split()
