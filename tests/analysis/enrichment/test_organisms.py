import sqlite3
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kmeans.analysis import gene_symbols
from kmeans.analysis.enrichment.gene_sets import GeneSets
from kmeans.analysis.enrichment.named_clusters import named_clusters
from kmeans.analysis.enrichment.organisms import HUMAN, MOUSE, ORGANISMS, match_genes, recognise
from kmeans.formats.annotations.gaf import Annotations
from kmeans.formats.annotations.obo import read_obo
from kmeans.formats.samples import data_path
from kmeans.formats.tables.reader import read_table
from kmeans.formats.tables.table import Table

ORG_DB = Path("/usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite")


def organism_of(genes):
    found = recognise(named_clusters(genes))
    return found and found.name


def table(names, symbols):
    return Table(names, np.zeros((len(names), 1)), ["c"], symbols)


@pytest.mark.parametrize(
    ("names", "organism"),
    [
        ("YAL001C SOD1 probe7", "yeast"),
        ("gene GAL1 GAL7 GAL10", "yeast"),  # all are human synonyms too
        ("gal1 gal7", "yeast"),
        ("RAD51 SOD1 MSH2 MLH1 TP53", "human"),  # four in five are yeast genes too
        ("ENSG00000096060.14 ENSG00000120129_DUSP1", "human"),
        ("FKBP5|2289 DUSP1|1843", "human"),
        ("gene-FKBP5 gene-DUSP1", "human"),
        ("Trp53_ENSMUSG00000059552", "mouse"),
        ("P04637;K7PPA8 P38398", "human"),
        ("7157 83716 79026", "human"),
        ("Trp53 Sod1 Rad51", "mouse"),
        ("ENSMUSG00000059552", "mouse"),
        ("246730 56417", "mouse"),
        ("RAD51 SOD1 MSH2", None),  # yeast and human alike
        ("tp53 sod1 rad51 pax6a shha", None),  # zebrafish
        ("Tp53 Sod1 Rad51 Actb RT1-A1", None),  # rat
        ("TP53 SOD1 ACTB BOLA-DRA", None),  # cow
        ("Adh wg Sod1 CG1234 Act5C", None),  # fly
        ("cdc2 ade6 ura4 leu1 SPAC1F8.07c", None),  # fission yeast
        ("FLC CO PHYB CRY1 LHY TOC1", None),  # Arabidopsis
        ("ENSRNOG00000010756", None),
    ],
)
def test_recognition(names, organism):
    assert organism_of(names.split()) == organism


@pytest.mark.parametrize("rows", [20, 3000, 100_000])
def test_row_numbers_are_not_entrez_ids(rows):
    assert organism_of(range(rows)) is None


def test_unknown_names_are_turned_down_without_indexing_any_genes():
    organism = replace(HUMAN)
    assert organism.fit([f"g{n}" for n in range(3000)]) == (0, False)
    assert "genes" not in vars(organism)


@pytest.mark.parametrize("organism", ORGANISMS.values(), ids=ORGANISMS)
def test_random_lists_of_symbols_are_recognised(organism):
    random, symbols = np.random.default_rng(0), [gene.symbol for gene in organism.genes]
    lists = [[symbols[n] for n in random.choice(len(symbols), size)] for size in [10, 100] * 20]
    assert set(map(organism_of, lists)) == {organism.name}


def test_the_symbols_decide_unless_the_ids_are_another_organisms():
    symbols = ["Actb", "Sod1", "Rad51"]
    assert organism_of(table(["1_at", "2_at", "3_at"], symbols)) == "mouse"
    assert organism_of(table([f"ENSRNOG0000000000{n}" for n in range(3)], symbols)) is None


@pytest.mark.parametrize(
    ("path", "organism"),
    [
        ("rnaseq/airway_rawcounts.csv.gz", "human"),
        ("rnaseq/GSE96870_counts_cerebellum.csv.gz", "mouse"),
        ("tables/counts.rpkm.csv", "mouse"),
        ("tables/derisi_diauxic.txt", "yeast"),
        ("tables/GSE20986_series_matrix.txt.gz", None),
    ],
)
def test_real_tables(reference, path, organism):
    assert organism_of(read_table(reference / path)) == organism


def test_a_tables_own_symbol_outranks_the_shipped_one():
    ids = ["ENSG00000096060", "ENSG00000120129", "ENSG00000141510"]
    assert gene_symbols(table(ids, ["FKBP51", "", "tumor protein p53"])) == dict(
        zip(ids, ["FKBP51", "DUSP1", "TP53"])
    )


def test_row_numbers_beside_symbols_are_not_entrez_ids():
    symbols = {"1": "TP53", "2": "FKBP5", "9": ""}  # as Entrez ids: A1BG, A2M and NAT1
    assert gene_symbols(table([*symbols], [*symbols.values()])) == {"1": "TP53", "2": "FKBP5"}
    assert gene_symbols(table(["1", "2", "9"], ["A1BG", "A2M", ""]))["9"] == "NAT1"


def test_a_number_in_a_description_is_no_entrez_id():
    ids, texts = ["ENSG00000096060", "ENSG00000999999"], ["", "novel protein (2)"]
    assert gene_symbols(table(ids, texts)) == {"ENSG00000096060": "FKBP5"}


def test_a_mouse_gene_has_its_orthologs_terms():
    def terms(organism, name):
        return organism.genes[organism.index.find(name)].terms

    assert terms(MOUSE, "ENSMUSG00000059552") == terms(HUMAN, "TP53") != set()


@pytest.mark.skipif(not ORG_DB.exists(), reason="needs r-bioc-org.hs.eg.db")
def test_human_terms_against_bioconductors_own_propagation():
    """It also follows `regulates`, which adds nothing under a term that is itself a regulation."""
    term = "GO:0051726"  # regulation of cell cycle
    query = "select gene_id from go_bp_all join genes using (_id) where go_id = ?"
    database = sqlite3.connect(f"file:{ORG_DB}?mode=ro", uri=True)
    theirs = {gene for (gene,) in database.execute(query, [term])}
    database.close()
    sets = HUMAN.gene_sets
    place = [term_id for term_id, _ in sets.terms].index(term)
    ours = {gene.id for gene, terms in zip(sets.genes, sets.terms_of) if place in terms}
    assert ours <= theirs
    assert len(ours) > 0.97 * len(theirs) > 500


def test_a_part_that_many_rows_share_is_no_name():
    symbols = ["A1BG", "TP53", "BRCA1", "EGFR", "ACTB"]
    for form in "sp|P0421{n}|X_HUMAN", "MET|probe{n}":
        names = [form.format(n=n) for n in range(5)]
        assert match_genes(HUMAN.index, named_clusters(names)) == {}
        table = Table(names, np.zeros((5, 1)), ["a"], symbols)
        found = match_genes(HUMAN.index, named_clusters(table))
        assert [HUMAN.genes[found[name]].symbol for name in names] == symbols


def test_the_tables_own_symbol_outranks_a_synonym():
    table = Table(["SP", "P53"], np.zeros((2, 1)), ["a"], ["TAC1", ""])
    found = match_genes(HUMAN.index, named_clusters(table))
    assert [HUMAN.genes[gene].symbol for gene in found.values()] == ["TAC1", "TP53"]


def test_real_proteins_are_found_by_their_symbols(reference):
    clusters = named_clusters(read_table(reference / "studies" / "fragpipe_human.tsv.gz"))
    assert len(set(match_genes(HUMAN.index, clusters).values())) > 5000


def test_refseq_transcripts_are_human_genes():
    names = {
        "NM_000546.6": "TP53",
        "NM_002046": "GAPDH",
        "NM_001101.5": "ACTB",
        "NR_001564": "XIST",
    }
    assert gene_symbols(list(names)) == names


@pytest.mark.parametrize("organism", ORGANISMS.values(), ids=ORGANISMS)
def test_the_quick_form_of_the_terms_is_up_to_date(organism):
    ontology = read_obo(data_path(organism.ontology_file))
    expected, shipped = (
        GeneSets.from_ontology(ontology, Annotations(organism.genes)),
        organism.gene_sets,
    )
    assert shipped.terms == expected.terms
    assert [terms.tolist() for terms in shipped.terms_of] == [
        sorted(terms.tolist()) for terms in expected.terms_of
    ]
    assert f"({ontology.release})" in shipped.credit
