"""What the user had said when a line was written. The journal holds no code, so this goes by time."""

from bisect import bisect_right
from collections.abc import Sequence

from stillgood.app.workspace import Workspace
from stillgood.journal import authorship
from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.repo.blame import Period, periods
from stillgood.repo.commits import Logged, log

# A command is journaled when it ends, and the commit's hooks come first.
_COMMIT_SECONDS = 30
# Less than this, such as "yes, go ahead", means little without the message before it.
_TELLING_CHARACTERS = 25
_MAX_LOOK_BACK = 3


def words_before_commit(workspace: Workspace, commit: Logged, paths: Sequence[str]) -> list[Event]:
    """`paths` are the file's name in that commit, and its name now."""
    journal = workspace.journal
    likely = periods(workspace.git, commit, paths[0])
    commands = authorship.commit_commands(journal, commit.committed - 1, commit.committed + _COMMIT_SECONDS)
    for period in likely:
        if edits := authorship.edits_of(journal, paths, *period):
            # Another worktree may have had its own copy of the file edited meanwhile.
            worktrees = {command.worktree for command in commands[:1]}
            return _leading_to(journal, [edit for edit in edits if edit.worktree in worktrees] or edits)
    return _from_episodes(journal, paths, likely) or _leading_to(journal, commands[:1])


def words_since_commit(workspace: Workspace, path: str) -> list[Event]:
    """For a line that is not committed."""
    last = log(workspace.git, "--max-count=1", "HEAD", "--", path)
    edits = authorship.edits_of(workspace.journal, [path], last[0].authored if last else 0, float("inf"))
    here = [edit for edit in edits if edit.worktree == workspace.repository.worktree]
    return _leading_to(workspace.journal, here)


def _leading_to(journal: Journal, deeds: Sequence[Event]) -> list[Event]:
    said = {session: authorship.words_of(journal, session) for session in {deed.session for deed in deeds}}
    found = {}
    for deed in deeds:
        before = bisect_right(said[deed.session], deed.at, key=lambda words: words.at)
        for words in reversed(said[deed.session][max(before - _MAX_LOOK_BACK, 0) : before]):
            found[words.number] = words
            if words.kind == "prompt" and len(words.text) >= _TELLING_CHARACTERS:
                break
    return sorted(found.values(), key=lambda words: (words.at, words.number))


def _from_episodes(journal: Journal, paths: Sequence[str], likely: Sequence[Period]) -> list[Event]:
    """Only for a session whose edits have been collected; of any other they would have told."""
    since, until = likely[-1]
    edited = {edit.session for edit in authorship.edits_of(journal, paths, 0, float("inf"))}
    episodes = authorship.episodes_with(journal, paths, since, until)
    sessions = [episode.session for episode in episodes if episode.session not in edited]
    said = (words for session in sessions for words in authorship.words_of(journal, session))
    return sorted((words for words in said if since < words.at <= until), key=lambda words: words.at)
