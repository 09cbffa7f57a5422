"""Builds commands, and the groups around them, from tokens."""

from __future__ import annotations

from stillgood.repo.shell.lexer import Lexer
from stillgood.repo.shell.state import ShellState
from stillgood.repo.shell.syntax import MAX_DEPTH, Command, Group, Redirection, Step, Token, Word
from stillgood.repo.shell.wrappers import inline_script, unwrap

_CLOSERS = {
    "(": ")",
    "{": "}",
    "if": "fi",
    "case": "esac",
    **dict.fromkeys(("for", "select", "until", "while"), "done"),
}
_JOINTS = {"&&": "&&", "||": "||", "|": "|", "|&": "|"}
_ENDS_CASE_ARM = (";;", ";&", ";;&")
_PUNCTUATION = frozenset(("then", "elif", "else", "do", *_CLOSERS.values()))
# The commands of `sudo bash -c ...` each get a copy of its wrappers; a limit keeps that linear.
_MAX_INHERITED = 64


def commands(script: str) -> list[Command]:
    """Every command in the script, nested ones included, in the order they would start."""
    found: list[Command] = []
    _Parser(Lexer(script).tokens(), found, ShellState(), depth=0).read(Group("sequence"))
    return found


class _Parser:
    def __init__(self, tokens: list[Token], found: list[Command], state: ShellState, depth: int) -> None:
        self._unread = tokens[::-1]
        self._found = found
        self._state = state
        self._depth = depth

    def read(self, group: Group, closer: str = "") -> Group:
        """Fill the group with the steps up to its closer."""
        joint, negated = ";", False
        while self._unread:
            symbol = self._peek()
            if closer and symbol == closer:
                self._unread.pop()
                break
            if symbol == "!" or symbol in _PUNCTUATION or self._times_group(symbol):
                self._unread.pop()
                negated ^= symbol == "!"
            elif symbol != "(" and isinstance(self._unread[-1], str):
                joint = self._operator(group, closer) or joint
            else:
                self._add_step(group, symbol, joint, negated)
                joint, negated = ";", False
        return group

    def _peek(self, ahead: int = 0) -> str:
        """The next token as written, so that a quoted "done" or ";" is not taken for syntax."""
        token = self._unread[-1 - ahead] if ahead < len(self._unread) else ""
        if isinstance(token, Word):
            return token.source
        return token if isinstance(token, str) else token.operator

    def _times_group(self, symbol: str) -> bool:
        return symbol == "time" and self._peek(1) in _CLOSERS

    def _operator(self, group: Group, closer: str) -> str | None:
        """Consume an operator, and return the joint that it gives the next step, if any."""
        operator = self._peek()
        self._unread.pop()
        if operator == "&":
            for step in reversed(group.steps):
                if step.background:
                    break
                step.background = True
                if step.joint == ";":
                    break
        elif operator in _ENDS_CASE_ARM and closer == "esac":
            self._skip_case_pattern()
        return _JOINTS.get(operator)

    def _add_step(self, group: Group, symbol: str, joint: str, negated: bool) -> None:
        step: Step
        if symbol in _CLOSERS:
            step = self._compound(symbol)
        elif symbol == "function" or (self._peek(1) == "(" and self._peek(2) == ")" and symbol[-1] != "="):
            step = self._function()
        else:
            step = self._simple_command()
        step.parent, step.joint, step.negated = group, joint, negated
        step.errexit, step.pipefail = self._state.errexit, self._state.pipefail
        group.steps.append(step)
        # Each side of a pipe, and a background job, has a shell of its own.
        if isinstance(step, Command) and joint != "|" and self._peek() not in ("|", "|&", "&"):
            self._state.apply(step)

    def _compound(self, opener: str) -> Group:
        self._unread.pop()
        group = Group("sequence" if opener in ("(", "{") else "branch")
        if opener in ("for", "select"):
            self._skip_through(";", "\n", "do")
        elif opener == "case":
            self._skip_case_pattern()
        if self._depth >= MAX_DEPTH:
            return group
        outer_state = self._state
        self._state = outer_state.subshell() if opener == "(" else outer_state
        self._depth += 1
        self.read(group, _CLOSERS[opener])
        self._depth -= 1
        self._state = outer_state
        while self._unread and isinstance(redirection := self._unread[-1], Redirection):
            group.redirections.append(redirection)
            self._substitute(self._unread.pop())
        return group

    def _function(self) -> Group:
        while self._unread and self._peek() != "{":
            self._unread.pop()
            if self._peek() == "(" and self._peek(1) != ")":
                break
        if not self._unread:
            return Group("branch")
        outer_state, self._state = self._state, self._state.subshell()
        body = self._compound(self._peek())
        body.kind = "branch"
        self._state = outer_state
        return body

    def _skip_case_pattern(self) -> None:
        while self._unread and self._peek() not in (")", "esac"):
            self._substitute(self._unread.pop())

    def _skip_through(self, *ends: str) -> None:
        """Drop tokens that are data and not a command, apart from what they substitute."""
        while self._unread:
            symbol = self._peek()
            self._substitute(self._unread.pop())
            if symbol in ends:
                break

    def _simple_command(self) -> Step:
        words, redirections = self._words_and_redirections()
        start, launcher = unwrap(words)
        wrappers = [word.text for word in words[:start]]
        command = Command(words[start:], wrappers, launcher, self._state.directory)
        script = inline_script(command.program, command.tokens) if self._depth < MAX_DEPTH else []
        # The script's own substitutions are found when it is parsed.
        for word in words:
            if word.substitutions and not (script and script[0].start <= word.start <= script[-1].start):
                self._substitute(word)
        for redirection in redirections:
            self._substitute(redirection)
        if script:
            return self._inline(script, command, redirections)
        command.redirections = redirections
        self._found.append(command)
        return command

    def _words_and_redirections(self) -> tuple[list[Word], list[Redirection]]:
        words: list[Word] = []
        redirections: list[Redirection] = []
        while self._unread and not isinstance(token := self._unread[-1], str):
            self._unread.pop()
            if isinstance(token, Redirection):
                redirections.append(token)
                continue
            words.append(token)
            if token.source == "[[" and len(words) == 1:
                self._skip_through("]]")
            elif token.source.endswith("=") and self._peek() == "(":
                self._skip_through(")")
        return words, redirections

    def _inline(self, script: list[Word], shell: Command, redirections: list[Redirection]) -> Group:
        state = ShellState(self._state.directory)
        state.set_options([word.text for word in shell.tokens if word.start < script[0].start])
        tokens = Lexer(" ".join(word.text for word in script), self._depth + 1).tokens()
        first = len(self._found)
        group = _Parser(tokens, self._found, state, self._depth + 1).read(Group("sequence"))
        group.redirections = redirections
        for command in self._found[first:]:
            command.wrappers = shell.wrappers[:_MAX_INHERITED] + command.wrappers
            command.launcher = shell.launcher[:_MAX_INHERITED] + command.launcher
        return group

    def _substitute(self, token: Token) -> None:
        if isinstance(token, str):
            return
        word = token.target if isinstance(token, Redirection) else token
        for tokens in word.substitutions:
            _Parser(tokens, self._found, self._state.subshell(), self._depth + 1).read(Group("substitution"))
