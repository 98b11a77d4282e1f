"""What the marker is shown beside the answers. No kit has any of it."""

from __future__ import annotations

from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.columns import is_lung_sample

_OBSERVATIONS = """\
A good cluster has vertical stripes, since its genes are high in the same conditions. Euclidean
distance also minds how large the changes are, so it can part strong from weak genes of one pattern.
Spearman minds only their order, and so joins them."""
_LUNG = """\
In the lung table the stripes follow the kinds of sample. At K = 5, one Euclidean cluster is high in
normal lung, one in squamous tumours, and two in carcinoids. The fifth is low in carcinoids."""
_LOOK_FOR = """\
Look for: a pattern tied to named columns or clusters; size against order as the difference between
the metrics."""
_CHOOSING_K = """\
No one K is right. Look for: several values tried; a choice argued from the heatmaps, with mixed
patterns where K is too small and repeated ones where it is too large; a reason for the metric."""
_EXTRA_CREDIT = """\
Under stress, yeast lowers the genes for making ribosomes and raises those for protection, so such
terms are the likely ones. Look for: the cluster named in both versions; each one's terms with their
p-values; a verdict that rests on those, and allows for a larger cluster having smaller p-values."""


def model_answers(assignment: Assignment, readme: str) -> dict[str, str]:
    """By the column of the mark. `readme` is the kit's, whose questions may have been changed."""
    headings = [] if assignment.has_only_labs else readme.split("\n")
    observations = []
    if "Observations" in headings:
        has_lung = any(is_lung_sample(assignment, file) for file in assignment.tables)
        observations += [_OBSERVATIONS, *([_LUNG] if has_lung else []), _LOOK_FOR]
    if "Choosing K and the metric" in headings:
        observations.append(_CHOOSING_K)
    answers = {
        "observations": "\n\n".join(observations),
        "extra-credit": _EXTRA_CREDIT if "Extra credit" in headings else "",
    }
    answers |= dict(question for lab in assignment.labs for question in lab.questions)
    return {column: text for column, text in answers.items() if text}
