import pytest

from stillgood.app.workspace import Workspace

FAILURE = "Exit code 1\nFAILED tests/test_a.py::test_total - OverflowError: too many cents\n1 failed in 0.1s"


def test_an_answer_is_found_by_the_words_of_its_question(past, bare):
    past(
        a=("2026-03-01", "Which port does the staging gateway use?", "It is 8443."),
        b=("2026-03-02", "Is the gateway documented?", "No."),
    )
    question, answer, *_ = bare.json("recall", "staging gateway port")
    assert (answer["text"], answer["via"], answer["date"]) == ("It is 8443.", question["id"], "2026-03-01")
    assert [hit["text"] for hit in bare.json("recall", "staging")] == [question["text"]]


def test_a_date_in_the_query_favours_that_time(past, recall):
    past(
        a=("2025-03-14", "Deployed the shop to staging"), b=("2025-09-02", "Deployed the shop to production")
    )
    assert recall("where was it deployed in March 2025")[0].endswith("staging")
    assert recall("deployed on 2 September, 2025")[0].endswith("production")
    assert recall("production as of 14 March 2025")[0].endswith("production")
    assert recall("2025-03-14") == ["Deployed the shop to staging"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("who wrote it", "I was writing the parser"),
        ("Zoë's", "Ask Zoe"),
        ("get_user_role", "Call getUserRole first"),
        ("getUserRole", "The user role is cached"),
        ("kuber", "Kubernetes is too much"),
        ("the shipping-cost bug", "The cost of shipping is wrong"),
    ],
)
def test_other_forms_of_a_word_are_found(past, recall, query, text):
    past(a=("2026-03-01", text), b=("2026-03-02", "Something unrelated"))
    assert recall(query) == [text]


def test_a_long_query_keeps_its_rare_words_wherever_they_stand(past, recall):
    common = " ".join(f"word{n}" for n in range(150))
    past(**{f"s{n}": ("2026-03-01", f"{n} {common}") for n in range(20)}, z=("2026-03-01", "The heron flew"))
    assert "The heron flew" in recall(f"{common} heron", "--limit", "30")


def test_an_error_leads_to_its_report_and_to_the_records_of_the_files_that_fixed_it(past, bare):
    record = bare.note("fact", "Money is kept as integers", "--file", "src/cart.py")
    bare.note("fact", "Names are free text", "--file", "src/users.py")
    edit = ("Edit", {"file_path": "src/cart.py"}, "")
    past(a=("2026-03-01", "Make it pass", ("Bash", {"command": "pytest"}, FAILURE), edit, "Clamped the sum."))
    error, *others = [hit for hit in bare.json("recall", "OverflowError") if hit["kind"] != "episode"]
    assert error["kind"] == "check"
    assert {hit["id"] if hit["standing"] else hit["text"]: hit["via"] for hit in others} == {
        "Make it pass": error["id"],
        "Clamped the sum.": error["id"],
        record["id"]: "src/cart.py",
    }


def test_records_are_reached_through_paths_symbols_and_successors(bare):
    everywhere = bare.note("rule", "No globals", "--file", "**")["id"]
    summing = bare.note("fact", "Nothing is rounded", "--file", "src/cart.py#total")["id"]
    old = bare.note("fact", "We are on Heroku")["id"]
    new = bare.note("fact", "Hosting is at Fly", "--supersedes", old)["id"]
    for query, ids in {
        "src/users.py": [everywhere],
        "input/output": [],
        "total": [summing, everywhere],
        "heroku": [new, old],
    }.items():
        assert [hit["id"] for hit in bare.json("recall", query)] == ids


def test_a_command_run_many_times_is_one_result_and_crowds_nothing_out(past, recall):
    runs = [("Bash", {"command": "terraform plan"}, "")] * 700
    past(a=("2026-01-01", "Is terraform installed?"), b=("2026-03-01", "Go on", *runs))
    assert sorted(recall("terraform")) == ["Is terraform installed?", "terraform plan"]


def test_an_episode_stands_in_only_for_turns_that_are_gone(past, bare):
    past(a=("2026-03-01", "Move the invoices to the new ledger please", "Moved them."))
    assert [hit["kind"] for hit in bare.json("recall", "invoices")] == ["prompt"]
    assert [hit["kind"] for hit in bare.json("recall", "invoices", "--kind", "episode")] == ["episode"]
    with Workspace.at(str(bare.root)) as workspace:
        workspace.journal.remove(workspace.journal.latest("prompt"))
    assert [hit["kind"] for hit in bare.json("recall", "invoices")] == ["episode"]


def test_filters_by_kind_time_and_file(past, bare, recall):
    bare.note("fix", "Cache keys need the locale", "--file", "src/users.py")
    past(
        a=(
            "2025-01-10",
            "Is the cache cold?",
            ("Read", {"file_path": "src/cart.py"}, ""),
            "The cache is warm.",
        ),
        b=("2025-02-28", "Drop the cache"),
    )
    assert recall("cache", "--kind", "Replies") == ["The cache is warm."]
    assert len(recall("cache", "--kind", "fix,reply")) == 2
    assert recall("cache", "--since", "feb 2025", "--until", "2025-02") == ["Drop the cache"]
    assert recall("cache", "--since", "yesterday") == ["Cache keys need the locale (src/users.py)"]
    assert recall("cache", "--file", "cart.py", "--kind", "prompt", cwd="src") == ["Is the cache cold?"]
    assert len(recall("cache", "--file", "src")) == 3
    assert recall("--until", "2025") == ["Drop the cache", "The cache is warm.", "Is the cache cold?"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kind", "promt"], "Choose from decision"),
        (["--since", "03/04/2026"], "day first or month first"),
        (["--since", "today", "--until", "2020"], "Swap"),
    ],
)
def test_a_bad_filter_is_named(bare, options, cause):
    assert cause in bare.run("recall", "cache", *options, code=2).stderr


def test_results_are_short_around_the_match_and_whole_in_json_and_show(past, bare, recall):
    text = f"{'Some filler here. ' * 40}The albatross landed. {'More filler. ' * 20}The end."
    past(a=("2026-03-01", text))
    line = bare.run("recall", "albatross").stdout
    assert line.startswith('[e1 | user | prompt | 2026-03-01] "…')
    assert "The albatross landed." in line
    assert len(line) < 300
    assert recall("albatross") == [text]
    assert text in bare.run("show", "e1").stdout


@pytest.mark.parametrize(
    ("prompt", "speaks"),
    [
        ("hmm ... let me think", False),
        ("rebase the branch onto team/stripe-webhooks-2", False),
        ("/stripe-webhooks", False),
        ("why does it need SIGNING_SECRET?", True),
    ],
)
def test_a_prompt_matches_by_subject_and_not_by_punctuation_or_branch(project, agent, prompt, speaks):
    project.note("fact", "Stripe webhooks are signed", "--why", "They are checked against SIGNING_SECRET")
    assert ("are signed" in agent.prompt(prompt)) is speaks
