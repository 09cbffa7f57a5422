"""The graph and the plots, for any records and any figures."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from stillgood.app.viewing.graph import around, clusters, lineages, under
from stillgood.app.viewing.survey import Entry
from stillgood.model.records import Record, Standing
from stillgood.web.drawing import draw
from stillgood.web.plots import plot

PATHS = st.lists(st.sampled_from(["a", "ab", "報告" * 20]), min_size=1, max_size=3).map("/".join)
# Each record's successor, which may be itself or missing, and its files.
RECORDS = st.lists(st.tuples(st.integers(0, 15), st.lists(PATHS, max_size=6, unique=True)), max_size=12)


def entries_of(records):
    return [
        Entry(
            Record(str(n), "fact", "A title " * n, "", superseded_by=str(successor)),
            Standing("holds"),
            (*files,),
        )
        for n, (successor, files) in enumerate(records)
    ]


@given(RECORDS)
def test_every_record_is_in_one_lineage_even_in_a_circle(records):
    found = lineages(entries_of(records))
    members = [entry for each in found for entry in (each.latest, *(older for older, _ in each.earlier))]
    assert sorted(int(entry.record.id) for entry in members) == list(range(len(records)))
    assert all(around(found, entry.record.id) for entry in members)


@given(RECORDS)
def test_boxes_never_overlap_or_leave_the_drawing(records):
    drawing = draw(lineages(entries_of(records)))
    for one, other in combinations(drawing.boxes, 2):
        is_beside = one.x + one.width <= other.x or other.x + other.width <= one.x
        assert is_beside or abs(one.y - other.y) >= drawing.box_height
    for box in drawing.boxes:
        assert box.x + box.width <= drawing.width
        assert box.y + drawing.box_height <= drawing.height


@given(RECORDS)
def test_a_cluster_counts_what_opening_it_shows(records):
    found = lineages(entries_of(records))
    assert all(len(under(found, cluster.path)) == cluster.records for cluster in clusters(found, ""))


@given(st.lists(st.tuples(st.integers(0, 10**7), st.integers(0, 9)), min_size=1))
def test_bars_are_in_proportion_and_within_the_plot(days):
    drawn = plot({str(n): {"a": a, "b": b} for n, (a, b) in enumerate(days)}, "ab")
    for segment in (segment for bar in drawn.bars for segment in bar.segments):
        assert segment.top >= 0
        assert abs(segment.height - 100 * segment.value / drawn.ticks[0]) < 0.01
