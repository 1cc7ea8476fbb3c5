"""What the files of a cBioPortal study are, by their meta files or else by their usual names."""

import re
from dataclasses import dataclass

from subtyper.formats.containers.sources import Source

_RECORD = re.compile(rb"(\xef\xbb\xbf)?\s*(#.*\n\s*)*[a-z_]+:")
_LARGEST_RECORD = 2**24
# For each role: the datatypes that a meta file gives it, and its usual file names.
_ROLES = {
    "mutations": (("MAF",), r"data_mutations(_extended)?\.\w+"),
    "cna": (("DISCRETE", "DISCRETE_LONG"), r"data_cna\.\w+"),
    "clinical": (("SAMPLE_ATTRIBUTES", "PATIENT_ATTRIBUTES"), r"data_(bcr_)?clinical.*"),
    "panels": (("GENE_PANEL_MATRIX",), r"data_gene_(panel_)?matrix\.\w+"),
}
_CASE_LISTS = {"mutations": ("_sequenced", "all_cases_with_mutation_data"), "cna": ("_cna", "all_cases_with_cna_data")}
_KINDS = {
    "mrna": "mrna|expression|rna_seq",
    "mirna": "mirna|microrna",
    "methylation": "methylation",
    "rppa": "rppa",
    "protein": "protein",
    "phosphoprotein": "phospho",
    "cna": "cna|log2",
}


@dataclass
class StudyFiles:
    sources: list[Source]
    records: dict[Source, dict[str, str]]
    """The meta files, case lists and gene panels, which are lines of `key: value`."""

    @classmethod
    def of(cls, sources: list[Source]) -> "StudyFiles":
        records = {}
        if any(re.search(r"^(data|meta)_|_meta\.", source.file_name.lower()) for source in sources):
            records = {source: record for source in sources if (record := _record(source))}
        return cls([source for source in sources if source not in records], records)

    def meta(self, source: Source) -> dict[str, str]:
        name = source.file_name.removesuffix(".gz")
        return next((record for record in self.records.values() if record.get("data_filename") == name), {})

    def with_role(self, role: str) -> list[Source]:
        datatypes, usual = _ROLES[role]
        declared = [
            source
            for source in self.sources
            if (meta := self.meta(source)).get("datatype") in datatypes
            and meta.get("genetic_alteration_type") not in ("MUTATION_UNCALLED", "MRNA_EXPRESSION")
        ]
        by_name = [source for source in self.sources if re.fullmatch(f"{usual}(.gz)?", source.file_name.lower())]
        return declared or [source for source in by_name if "datatype" not in self.meta(source) or role == "clinical"]

    def profiled(self, role: str) -> list[str]:
        """The samples that were tested for mutations or copy number, if the study lists them: some have no row."""
        ending, category = _CASE_LISTS[role]
        return [
            sample
            for source, record in self.records.items()
            if record.get("stable_id", source.file_name.partition(".")[0]).endswith(ending)
            or record.get("case_list_category") == category
            for sample in record.get("case_list_ids", "").split()
        ]

    def panel_genes(self) -> dict[str, list[str]]:
        panels = (record for record in self.records.values() if "gene_list" in record)
        return {record.get("stable_id", ""): record["gene_list"].split() for record in panels}

    def layers(self) -> list[Source]:
        """One matrix of each kind, and the measured values rather than their z-scores."""
        found = {role: sources[0] for role in ("mutations", "cna") if (sources := self.with_role(role))}
        for source in sorted(self.sources, key=lambda source: (_is_z_scores(source), len(source.name))):
            for kind, words in _KINDS.items():
                if re.match(
                    rf"data_(linear_)?({words})(?!.*(seg|annotations|normals|outliers))", source.file_name.lower()
                ):
                    found.setdefault(kind, source)
        return list(found.values())


def _is_z_scores(source: Source) -> bool:
    return "zscore" in source.name.lower()


def _record(source: Source) -> dict[str, str]:
    if source.kind != "text" or source.path.stat().st_size > _LARGEST_RECORD:
        return {}
    with source.path.open("rb") as file:
        if not _RECORD.match(file.read(1000)):
            return {}
    lines = (line.partition(":") for line in source.path.read_text("utf-8-sig", errors="replace").splitlines())
    return {key.strip(): value.strip() for key, _, value in lines}
