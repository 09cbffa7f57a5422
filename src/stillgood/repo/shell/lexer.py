"""Splits a script into words, redirections and operators."""

from __future__ import annotations

from stillgood.repo.shell.syntax import MAX_DEPTH, Redirection, Token, Word

_BLANKS = frozenset(" \t\r")
_ENDS_WORD = frozenset(" \t\r\n;&|()<>")
_SPECIAL = _ENDS_WORD | frozenset("'\"\\$`")
_REDIRECTIONS = frozenset(("<", ">", ">>", ">|", "<>", "<&", ">&", "&>", "&>>", "<<", "<<-", "<<<"))
_OPERATORS = _REDIRECTIONS | {"\n", ";", "&", "|", "(", ")", "&&", "||", "|&", ";;", ";&", ";;&"}
_ANSI_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "'": "'", '"': '"', "\\": "\\"}


class Lexer:
    def __init__(self, script: str, depth: int = 0) -> None:
        self.heredoc_bodies: list[tuple[int, int]] = []
        self._script = script
        self._position = 0
        self._depth = depth
        self._in_backticks = False
        self._awaiting_body: list[Redirection] = []
        self._no_arithmetic_before = 0

    def tokens(self, closer: str = "") -> list[Token]:
        """Read to the end, or past the `closer` of the substitution that was just opened."""
        script, end = self._script, len(self._script)
        tokens: list[Token] = []
        open_parentheses = 0
        while self._position < end:
            char = script[self._position]
            if char in _BLANKS:
                self._position += 1
            elif char == closer and (closer == "`" or not open_parentheses):
                self._position += 1
                break
            elif char == "#":
                self._position = self._find("\n", self._position)
            elif char == "\\" and script.startswith(("\n", "\r\n"), self._position + 1):
                self._position = self._find("\n", self._position) + 1
            else:
                token = self._operator() if char in _ENDS_WORD else self._word_or_redirection()
                if char in "()" and token == char:
                    open_parentheses += 1 if char == "(" else -1
                tokens.append(token)
        return tokens

    def _find(self, text: str, start: int) -> int:
        found = self._script.find(text, start)
        return found if found >= 0 else len(self._script)

    def _operator(self, descriptor: str = "") -> Token:
        start = self._position
        ahead = self._script[start : start + 3]
        if ahead.startswith(("<(", ">(")):
            return self._process_substitution()
        if ahead.startswith("((") and self._skip_arithmetic():
            return Word(self._script[start : self._position], start)
        while ahead not in _OPERATORS:
            ahead = ahead[:-1]
        self._position += len(ahead)
        if ahead in _REDIRECTIONS:
            return self._redirection(descriptor, ahead)
        if ahead == "\n":
            self._skip_heredoc_bodies()
        return ahead

    def _redirection(self, descriptor: str, operator: str) -> Redirection:
        while self._script[self._position : self._position + 1] in _BLANKS:
            self._position += 1
        is_process = self._script.startswith(("<(", ">("), self._position)
        target = self._process_substitution() if is_process else self._word()
        redirection = Redirection(descriptor, operator, target)
        if operator in ("<<", "<<-") and target.source:
            self._awaiting_body.append(redirection)
        return redirection

    def _skip_heredoc_bodies(self) -> None:
        script = self._script
        for heredoc in self._awaiting_body:
            start = line_start = self._position
            indent = "\t" if heredoc.operator == "<<-" else ""
            delimiter = heredoc.target.text
            while line_start < len(script):
                line_end = self._find("\n", line_start)
                line = script[line_start:line_end].lstrip(indent)
                self._position = min(line_end + 1, len(script))
                if line.rstrip("\r") == delimiter:
                    break
                if self._depth and line.startswith(delimiter + ")"):
                    self._position = line_end - len(line) + len(delimiter)
                    break
                line_start = self._position
            self.heredoc_bodies.append((start, line_start))
            heredoc.body = self._script[start:line_start]
        self._awaiting_body.clear()

    def _skip_arithmetic(self) -> bool:
        """Step over `((...))`, where `<<` is no heredoc, unless it turns out to be two subshells."""
        if self._position < self._no_arithmetic_before:
            return False
        script, index, unclosed = self._script, self._position + 2, 1
        while unclosed and index < len(script):
            unclosed += (script[index] == "(") - (script[index] == ")")
            index += 1
        if not script.startswith(")", index):
            self._no_arithmetic_before = index
            return False
        self._position = index + 1
        return True

    def _word_or_redirection(self) -> Token:
        word = self._word()
        if word.source.isdigit() and self._script.startswith(("<", ">"), self._position):
            return self._operator(descriptor=word.text)
        return word

    def _word(self) -> Word:
        script, start = self._script, self._position
        word = Word(self._run_until(_SPECIAL), start)
        if self._position == len(script) or script[self._position] in _ENDS_WORD:
            return word
        parts = [word.text]
        while self._position < len(script):
            char = script[self._position]
            if char in _ENDS_WORD or (char == "`" and self._in_backticks):
                break
            parts.append(self._word_part(char, word))
        word.text, word.source = "".join(parts), script[start : self._position]
        return word

    def _run_until(self, stops: frozenset[str] | str) -> str:
        script, end = self._script, len(self._script)
        start = index = self._position
        while index < end and script[index] not in stops:
            index += 1
        self._position = index
        return script[start:index]

    def _word_part(self, char: str, word: Word) -> str:
        if char == "'":
            return self._single_quoted()
        if char == '"':
            return self._double_quoted(word)
        if char == "\\":
            # Nobody escapes a letter in mid-word, so that is a Windows path; `\rm` only skips an alias.
            following = self._script[self._position + 1 : self._position + 2]
            is_separator = self._position > word.start and (following.isalnum() or following in "._")
            return "\\" * is_separator + self._escaped()
        if self._script.startswith("$'", self._position):
            return self._ansi_c_quoted()
        return self._expansion(word) if char in "$`" else self._run_until(_SPECIAL)

    def _advance(self, count: int) -> None:
        self._position = min(self._position + count, len(self._script))

    def _escaped(self) -> str:
        self._advance(1 + self._script.startswith("\r\n", self._position + 1))
        char = self._script[self._position : self._position + 1]
        self._advance(1)
        return "" if char == "\n" else char

    def _single_quoted(self) -> str:
        start = self._position + 1
        self._position = end = self._find("'", start)
        self._advance(1)
        return self._script[start:end]

    def _ansi_c_quoted(self) -> str:
        self._advance(2)
        parts = [self._run_until("'\\")]
        while self._script.startswith("\\", self._position):
            char = self._escaped()
            parts += _ANSI_C_ESCAPES.get(char, "\\" + char), self._run_until("'\\")
        self._advance(1)
        return "".join(parts)

    def _double_quoted(self, word: Word) -> str:
        self._advance(1)
        parts = [self._run_until('"\\$`')]
        while (char := self._script[self._position : self._position + 1]) not in ('"', ""):
            if char == "\\":
                escaped = self._escaped()
                parts.append(escaped if escaped in '"\\$`' else "\\" + escaped)
            else:
                parts.append(self._expansion(word))
            parts.append(self._run_until('"\\$`'))
        self._advance(1)
        return "".join(parts)

    def _process_substitution(self) -> Word:
        word = Word("", self._position)
        word.text = word.source = self._expansion(word)
        return word

    def _expansion(self, word: Word) -> str:
        """Read what a `$`, a backtick or a process substitution opens, and return it as written."""
        script, start = self._script, self._position
        self._advance(1)
        opener = "`" if script[start] == "`" else script[start + 1 : start + 2]
        word.expands = word.expands or opener not in ("", '"', " ")
        if self._depth < MAX_DEPTH:
            self._depth += 1
            if opener == "{":
                self._skip_parameter(word)
            elif script[start] == "`":
                self._substitution(word, closer="`")
            elif opener == "(" and not (script.startswith("$((", start) and self._skip_arithmetic()):
                self._advance(1)
                self._substitution(word, closer=")")
            self._depth -= 1
        return script[start : self._position]

    def _substitution(self, word: Word, closer: str) -> None:
        was_in_backticks, self._in_backticks = self._in_backticks, closer == "`"
        word.substitutions.append(self.tokens(closer))
        self._in_backticks = was_in_backticks

    def _skip_parameter(self, word: Word) -> None:
        self._run_until("}$")
        while self._script.startswith("$", self._position):
            self._expansion(word)
            self._run_until("}$")
        self._advance(1)
