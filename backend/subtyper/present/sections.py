"""The parts of a result, in reading order: the page's tabs and the report's headings."""

from pydantic import BaseModel, Field


class Section(BaseModel):
    name: str
    tab: str = Field(description="A word or two, for the page.")
    title: str = Field(description="The heading in the report.")
    if_empty: str = Field("", description="What to say when nothing in it applies. Without this it is left out.")


SECTIONS = {
    section.name: section
    for section in (
        Section(name="groups", tab="Groups", title="The groups"),
        Section(name="evidence", tab="Evidence", title="How far to trust them"),
        Section(name="layers", tab="Layers", title="What each layer adds"),
        Section(name="markers", tab="Markers", title="What marks each"),
        Section(
            name="pathways",
            tab="Pathways",
            title="What each means",
            if_empty="The built-in sets are of human genes, and none matches these features. Add a GMT file of sets.",
        ),
        Section(
            name="clinical",
            tab="Annotations",
            title="Annotations and survival",
            if_empty="No annotation could be tested. Run it again with a table of sample annotations.",
        ),
        Section(name="validation", tab="Second cohort", title="New samples and second cohorts"),
        Section(name="subjects", tab="Subjects", title="Repeated samples of a subject"),
        Section(name="methods_agree", tab="Other methods", title="Do other methods agree?"),
        Section(name="weights", tab="Weights", title="Weights"),
        Section(name="fuzzy", tab="Fuzzy clustering", title="Fuzzy memberships"),
        Section(name="metagenes", tab="Metagenes", title="Metagenes"),
        Section(name="replicates", tab="Replicates", title="Replicates"),
    )
}
