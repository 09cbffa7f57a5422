"""Which sentences count, and which of them say the same."""

import itertools
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning import wordings

from stillgood.journal.learning import Indexed
from stillgood.learn.epitaphs import epitaph, from_epitaph, masked
from stillgood.learn.likeness import alike
from stillgood.learn.meaning import Meaning, meaning_of
from stillgood.learn.statements import LASTING, sentence_around, statements_in
from stillgood.learn.themes import themes_in


def themes_of(messages):
    """Each message in a session of its own."""
    return themes_in(
        [
            Indexed(number, start, stop, sort, str(meaning), f"s{number}", number)
            for number, message in enumerate(messages)
            for start, stop, sort, meaning in statements_in(message)
        ]
    )


def proposed(messages):
    return [len(theme.sessions) for theme in themes_of(messages) if theme.is_worth_proposing]


def texts(message):
    return [message[each.start : each.stop] for each in statements_in(message)]


def test_any_three_ways_of_protecting_generated_files_are_one_proposal():
    chance = random.Random(1)
    triples = [chance.sample(wordings.GENERATED, 3) for _ in range(400)]
    assert [triple for triple in triples if proposed(triple) != [3]] == []
    assert proposed(wordings.GENERATED) == [len(wordings.GENERATED)]


@pytest.mark.parametrize("triple", wordings.SAME, ids=lambda triple: triple[0])
def test_three_wordings_of_another_rule_are_one_proposal_in_any_order(triple):
    assert [proposed(order) for order in itertools.permutations(triple)] == [[3]] * 6


def test_rules_stay_apart_when_all_are_said_in_one_repository():
    rules = wordings.SAME[1:]  # the first two are one rule
    messages = [(number, message) for number, triple in enumerate(rules) for message in triple]
    for theme in themes_of([message for _, message in messages]):
        assert len({messages[each.event][0] for each in theme.said}) == 1


@pytest.mark.parametrize("pair", wordings.DIFFERENT, ids=" / ".join)
def test_what_differs_is_never_merged(pair):
    assert not alike(*map(meaning_of, pair))
    assert all(len(theme.sessions) == 1 for theme in themes_of(pair))


def test_a_general_wording_does_not_join_two_that_differ():
    messages = [
        "Don't run tests in parallel.",
        "Never run tests against production.",
        "Don't run the e2e tests",
    ]
    assert all(len(theme.sessions) == 1 for theme in themes_of(messages))
    themes = themes_of(["Use Redis for caching", "Always use Redis", "Use Redis for queues"])
    assert sorted(len(theme.sessions) for theme in themes) == [1, 2]


@pytest.mark.parametrize("message", wordings.LASTING)
def test_a_lasting_rule_or_decision_counts_at_once(message):
    assert proposed([message]) == [1]


@pytest.mark.parametrize("message", wordings.PASSING)
def test_what_is_about_the_task_in_hand_does_not(message):
    assert not any(each.sort in LASTING for each in statements_in(message))


@pytest.mark.parametrize("message", wordings.CHATTER)
def test_chatter_is_no_statement(message):
    assert texts(message) == []


@pytest.mark.parametrize("message", wordings.PASTED)
def test_pasted_text_is_never_proposed_however_often_it_is_pasted(message):
    assert proposed([message] * 3) == []


@pytest.mark.parametrize(
    "before",
    [
        "It fails:\n```\nboom\n```\n",
        "Here is the error:\n\nTraceback (most recent call last):\n  boom\n\n",
        "2026-02-08 10:52:19 INFO flushed\n" * 3000,
        "".join(f"Move widget{n} to panel{n}, beside gauge{n}. " for n in range(150)),
        "Fix this error: KeyError in total(). ",
        "@src/cart.py needs a column. ",
        "\ufeff1. Fix the cart.\r\n2. ",
    ],
    ids=["fence", "traceback", "long log", "long prose", "inline", "mention", "list"],
)
def test_a_rule_is_found_after_other_text(before):
    assert "Keep migrations reversible." in texts(before + "Keep migrations reversible.")


def test_a_rule_is_parted_from_a_request_but_not_from_its_condition():
    message = "Add a coupon field, and never log card numbers. Thanks."
    assert texts(message) == ["Add a coupon field", "never log card numbers."]
    assert (
        sentence_around(message, message.index("never")) == "Add a coupon field, and never log card numbers."
    )
    conditional = "If it is a hotfix, branch from the tag and never squash the history."
    assert texts(conditional) == [conditional]


@pytest.mark.parametrize(
    "piece", [".", " ", "a", "<abc>\n", "```", '"', "no, ", "don't ", "a-", "log: ", "# a\n"]
)
def test_the_longest_message_of_one_piece_ends(piece):
    assert len(statements_in(f"x{piece * (200_000 // len(piece))}")) <= 60


_PIECES = st.sampled_from(
    [*'\n\n.,:;?-"`#/ ', "never ", "use ", "it ", "not ", "says:", "```", "é", "不", "must "]
)


@given(st.lists(st.one_of(_PIECES, st.text(max_size=8))).map("".join))
def test_any_text_gives_statements_that_lie_in_it_and_survive_storage(message):
    for start, stop, _, meaning in statements_in(message):
        assert message[start:stop].strip()
        assert message[start:stop] in sentence_around(message, start)
        assert Meaning.parse(str(meaning)) == meaning
        assert alike(meaning, meaning)


def test_a_tombstone_holds_no_word_and_still_knows_a_rewording():
    tombstone = epitaph(meaning_of("Never deploy zanzibar by hand"))
    assert tombstone.isalnum()
    assert "zanz" not in tombstone
    assert alike(from_epitaph(tombstone), masked(meaning_of("don't manually release zanzibar")))
    assert not alike(from_epitaph(tombstone), masked(meaning_of("Never deploy timbuktu by hand")))
    assert from_epitaph("0123456789abcdef01234567") is None


@pytest.mark.parametrize(
    "paste",
    ["log:\nE  x\n\n" * 18_000, "".join(f"<a{n:03x}>\n" for n in range(5700))],
    ids=["pastes", "tags"],
)
def test_a_long_paste_is_read_quickly(paste):
    began = time.process_time()
    assert statements_in(f"Never use floats.\n{paste}")[0].meaning == meaning_of("Never use floats.")
    assert time.process_time() - began < 1


def test_an_endless_word_is_not_stemmed_letter_by_letter():
    assert meaning_of("s" * 1_000_000).wanted == {"s" * 1_000_000}
