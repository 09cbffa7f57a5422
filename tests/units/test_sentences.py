from stillgood.model.sentences import sentences, wrapped_sentences
from stillgood.model.synonyms import idea_of

TEXT = "Use v1.2 of it. Why?\r\nIt is\r\nwrapped\r\n\r\n不要改。好"


def test_a_line_ends_a_sentence_of_a_message_but_not_of_wrapped_prose():
    assert sentences(TEXT) == ["Use v1.2 of it.", "Why?", "It is", "wrapped", "不要改。", "好"]
    assert wrapped_sentences(TEXT) == ["Use v1.2 of it.", "Why?", "It is\r\nwrapped", "不要改。", "好"]


def test_forms_and_synonyms_of_a_word_are_one_idea():
    groups = ["editing modifies changed", "committed commit", "db databases", "master", "main"]
    ideas = [set(map(idea_of, group.split())) for group in groups]
    assert [len(each) for each in ideas] == [1] * len(groups)
    assert len(set().union(*ideas)) == len(groups)
