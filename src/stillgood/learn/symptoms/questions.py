"""Whether the agent asks what the user has already answered."""

import re
from collections.abc import Sequence

from stillgood.model.sentences import sentences
from stillgood.model.terms import searchable, stem, stems, words

_ENDING_CHARACTERS = 700
_MAX_CHARACTERS = 300
_MAX_CLUES = 8

# The manner of asking, not its subject.
_MANNERS = stems(
    """actually anything best better choose confirm currently decide exactly go going got here keep know like
    may might must need ok okay ought pick please prefer preference preferred project put question quick
    really remind repo repository right say set shall sure tell think thought use used using want way wish
    work"""
)
# A question about these is about the moment, and so is its answer.
_OF_THE_MOMENT = (
    r"(?i)\b(?:th(?:is|at|ese|ose)\b(?! (?:project|repo|codebase|app|service|package))|it|them|there|now"
    r"|next|first|above|below|else|more|too|also|ahead|proceed|continue|start|ready|look|sound|option"
    r"|approach|scope|priority|mind|missing|ones?|you see)\b|#\d|^or\b"
    # An offer to do something, unless it is to do things in a certain way.
    r"|(?:^want|\b(?:want|like) me) to (?!use|keep|stick|follow|support|always|target|go with)"
    r"|\b(?:shall|should|may|can) I (?:commit|push|merge|re-?run|run|fix|open|create|delete|remove|revert"
    r"|deploy|update|investigate|check|reply|dig|implement|apply)\b(?!.* or )"
)
_LABEL = r"(?:(?i:option) )?([A-D1-4])"
_CHOICES = r"(?:[\w.+-]+, ){0,4}[\w.+-]+,? or (?:(?:an?|the|in|on|as|with|use|just) ){0,2}[\w.+-]+"
_SPELLED_OUT = {"db": "database", "lib": "library", "env": "environment", "config": "configuration"}
_OPEN = r"(?i)\b(?:which|what|where|when|who|how)\b"
_YES_OR_NO = (
    r"(?i)\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|no|nope|nah|never|always|don't|do not|please do|correct|both"
    r"|neither|(?:the )?(?:first|second|former|latter))\b"
)
_ANOTHER_TASK = (
    r"(?i)/|\W*(?:remember:|(?:actually|also|hmm|wait|now|run|commit|push|fix|add|show|continue|stop"
    r"|this|that|not sure|i'm not|i don't know)\b)"
)


class Question:
    def __init__(self, text: str, options: Sequence[str] = (), context: str = "") -> None:
        self.text = text
        self.context = context  # the reply that it ends
        # In "A, B or C" the words are choices, not the subject.
        listed = " ".join(re.findall(_CHOICES, text.replace("`", "")))
        self.named_choices = stems(listed) - _MANNERS
        self.choices = self.named_choices | (stems(" ".join(options)) - _MANNERS)
        spelled_out = re.sub(r"\w+", lambda word: _SPELLED_OUT.get(word[0].lower(), word[0]), text)
        self.topics = stems(spelled_out) - _MANNERS - self.named_choices
        self._spelled_out = spelled_out

    @property
    def clues(self) -> list[str]:
        """The words by which to look for an earlier answer, the longest first."""
        subjects = self.topics | self.named_choices
        telling = {word for word in words(searchable(self._spelled_out)) if stem(word) in subjects}
        return sorted(telling, key=lambda word: (-len(word), word))[:_MAX_CLUES]

    @property
    def lasts(self) -> bool:
        """Whether its answer could still hold on another day."""
        return bool(self.topics or self.named_choices) and not re.search(_OF_THE_MOMENT, self.text)

    def repeats(self, earlier: "Question", answer: str) -> bool:
        """One may say more than the other. Where each has a word of its own, the subjects differ."""
        is_offered = bool(self.choices & stems(answer))
        if self.named_choices and earlier.named_choices and not self.named_choices & earlier.named_choices:
            return False
        is_same_choice = bool(self.named_choices) and self.named_choices == earlier.named_choices
        fewer, more = sorted((self.topics, earlier.topics), key=len)
        if fewer == more:
            return len(fewer) >= 2 or is_same_choice or is_offered or _plain(self) == _plain(earlier)
        if not fewer < more:
            return False
        if is_same_choice:
            return len(more - fewer) <= 2
        return len(fewer) >= 2 and len(fewer) >= len(more) * (0.5 if is_offered else 0.65)

    def shares_a_subject(self, other: "Question") -> bool:
        return bool(self.topics & other.topics or self.named_choices & other.named_choices)

    def is_answered_by(self, message: str) -> bool:
        """For a typed message, which may as well ask back or turn to something else."""
        opening = next(iter(sentences(message)), "")
        if opening.endswith("?"):
            return False
        if stems(opening) & self.choices or re.match(_YES_OR_NO, opening):
            return True
        if re.match(_ANOTHER_TASK, opening):
            return False
        is_brief = len(opening.split()) <= 12 and bool(re.search(_OPEN, self.text))
        return is_brief or bool(stems(opening) & self.topics)

    def option_in(self, message: str) -> str | None:
        """What an answer such as "B" or "let's do 2" stands for. None if it is no such answer."""
        label = re.match(
            rf"\W*(?:[\w']+,? ){{0,3}}?{_LABEL}(?:$|[.,:)!](?!\d)|\s+[-–—]| is\b)", message.strip()
        )
        if label is None:
            return None
        listed = re.findall(rf"(?m)^\W*{_LABEL}[.):]\W*([^|\n]+)", self.context)
        options = [option.replace("**", "").strip() for name, option in listed if name == label[1]]
        return options[-1] if options else None if label[1].isdecimal() else ""

    def offers(self, option: str) -> bool:
        wanted = stems(option)
        return bool(wanted) and len(wanted & (self.choices | stems(self.context))) * 2 >= len(wanted)

    def is_settled_by(self, sentence: str) -> bool:
        """For something that the user said unasked: it names the subject, and one of the choices."""
        said = stems(sentence)
        shared = said & self.topics
        is_on_topic = len(shared) >= 2 and len(shared) >= 0.65 * len(self.topics)
        is_open = sentence.endswith("?") or " or " in sentence
        return is_on_topic and not is_open and bool(said & self.choices - self.topics)


def closing_question(reply: str) -> Question | None:
    """The last question of a reply, if at most a remark or a list of options follows it."""
    ending = reply[-_ENDING_CHARACTERS:].replace("**", "")
    before, mark, after = ending.rpartition("?")
    if not mark or after[:1].strip():  # as in a URL, a quotation or code
        return None
    lines = [line for line in after.split("\n") if line.strip()]
    options = [line for line in lines if re.match(r"\s*(?:[-*•]|\w[.)]) ", line)]
    remarks = [line for line in lines if line not in options]
    text = re.split(r"(?<=[.!?])\s|\n", before)[-1].lstrip("-*#> ")
    text = re.sub(r"^.{0,60}?(?::|\s[-–—]) (?=(?i:which|what|where|how|should|shall|do|would)\b)", "", text)
    if len(remarks) > 1 or len("".join(remarks)) > 150 or not 0 < len(text) <= _MAX_CHARACTERS:
        return None
    return Question(f"{text}?", options, reply)


def sentences_in(message: str) -> list[str]:
    return [each for each in sentences(message) if len(each) <= _MAX_CHARACTERS]


def _plain(question: Question) -> list[str]:
    return re.findall(r"\w+", question.text.lower())
