"""The words that decision records use, by language. The first of each list is the one we write."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    statuses: dict[str, str]
    # What a heading or a label is called, by the role it plays.
    names: dict[str, str]
    # Follows the word for "superseded" to name the successor.
    by: str


ENGLISH = Language(
    statuses={
        "proposed": "Proposed|proposal|draft|pending|provisional|review|in review|under review|rfc|wip"
        "|open|in progress|discussion|in discussion|under discussion|under consideration|submitted|tentative",
        "accepted": "Accepted|approved|adopted|active|decided|agreed|implemented|implementable|done|final"
        "|complete|completed|ratified|confirmed|amended|in effect|in force|shipped|current",
        "rejected": "Rejected|declined|withdrawn|abandoned|dropped|cancelled|canceled|refused"
        "|not accepted|not adopted|won't do",
        "deprecated": "Deprecated|obsolete|obsoleted|retired|outdated|reverted|revoked|archived|discontinued",
        "superseded": "Superseded|superceded|superseeded|replaced",
    },
    names={
        "id": "ID|adr id|adr|adr number|number|decision id",
        "title": "Title|adr title|decision title",
        "status": "Status|state|current status|decision status|adr status|status history",
        "date": "Date|decision date|date decided|decided|decided on|created|creation date|date accepted",
        "supersedes": "Supersedes|supercedes|replaces|obsoletes",
        "superseded_by": "Superseded by|superceded by|replaced by|obsoleted by|supersededby",
        "metadata": "Metadata|meta|header|document information",
        "context": "Context|context and problem statement|problem|problem statement|background|issue"
        "|motivation|the problem",
        "rationale": "Rationale|why|reason|reasons|reasoning|justification|argument|decision rationale",
        "decision": "Decision|decision outcome|decisions|the decision|outcome|chosen option|what|resolution"
        "|solution|proposed solution|chosen solution|proposed decision|final decision|proposal|y statement",
        "scope": "Scope|applies to|files|paths|globs|governs|affected files|affected paths",
        "alternatives": "Alternatives|considered options|alternatives considered|options considered|options"
        "|rejected alternatives|considered alternatives|pros and cons of the options",
        "consequences": "Consequences|positive consequences|negative consequences|implications",
        "verification": "Verification|confirmation|validation|compliance",
        "references": "References|links|more information|related|related decisions|related adrs|see also",
    },
    by=" by {}",
)
_FRENCH = Language(
    statuses={
        "proposed": "Proposé|proposée|brouillon|en attente|en cours|en discussion",
        "accepted": "Accepté|acceptée|approuvé|approuvée|adopté|adoptée|validé|validée|actif|implémenté",
        "rejected": "Rejeté|rejetée|refusé|refusée|abandonné|abandonnée",
        "deprecated": "Déprécié|dépréciée|caduc|caduque",
        "superseded": "Remplacé|remplacée|supersédé|supersédée|supercédé|supercédée|supplanté",
    },
    names={
        "title": "Titre",
        "status": "Statut|état",
        "date": "Date",
        "supersedes": "Remplace",
        "superseded_by": "Remplacé par|remplacée par",
        "context": "Contexte|problème|problématique",
        "rationale": "Justification|pourquoi|raisons",
        "decision": "Décision|décisions|décision retenue|résultat de la décision|option retenue",
        "scope": "Périmètre|portée|fichiers concernés",
        "alternatives": "Alternatives|alternatives rejetées|alternatives considérées|options envisagées",
        "consequences": "Conséquences",
        "references": "Références|liens",
    },
    by=" par {}",
)
_GERMAN = Language(
    statuses={
        "proposed": "Vorgeschlagen|vorschlag|entwurf|offen|in diskussion|in prüfung",
        "accepted": "Akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|aktiv|gültig",
        "rejected": "Abgelehnt|verworfen|zurückgezogen",
        "deprecated": "Veraltet|überholt|obsolet",
        "superseded": "Ersetzt|abgelöst",
    },
    names={
        "title": "Titel",
        "status": "Status|zustand",
        "date": "Datum",
        "supersedes": "Ersetzt",
        "superseded_by": "Ersetzt durch|abgelöst durch",
        "context": "Kontext|problemstellung|fragestellung|hintergrund",
        "rationale": "Begründung",
        "decision": "Entscheidung|ergebnis der entscheidung|entscheidungsergebnis|beschluss",
        "scope": "Geltungsbereich",
        "alternatives": "Alternativen|betrachtete optionen|betrachtete alternativen",
        "consequences": "Konsequenzen|folgen|auswirkungen",
        "references": "Referenzen|verweise",
    },
    by=" durch {}",
)
_SPANISH = Language(
    statuses={
        "proposed": "Propuesto|propuesta|borrador|pendiente|en revisión",
        "accepted": "Aceptado|aceptada|aprobado|aprobada|vigente|implementado|implementada",
        "rejected": "Rechazado|rechazada|descartado|descartada",
        "deprecated": "Obsoleto|obsoleta|deprecado|deprecada|en desuso",
        "superseded": "Reemplazado|reemplazada|sustituido|sustituida|superado|superada",
    },
    names={
        "title": "Título",
        "status": "Estado|estatus",
        "date": "Fecha",
        "supersedes": "Reemplaza a|reemplaza|sustituye a|sustituye",
        "superseded_by": "Reemplazado por|reemplazada por|sustituido por|sustituida por",
        "context": "Contexto|problema|antecedentes",
        "rationale": "Justificación|razones|motivo",
        "decision": "Decisión|decisión tomada|resultado de la decisión",
        "scope": "Alcance|ámbito",
        "alternatives": "Alternativas|alternativas consideradas|opciones consideradas",
        "consequences": "Consecuencias",
        "references": "Referencias|enlaces",
    },
    by=" por {}",
)
_PORTUGUESE = Language(
    statuses={
        "proposed": "Proposto|proposta|rascunho|pendente|em revisão",
        "accepted": "Aceito|aceita|aceite|aprovado|aprovada|adotado|adotada",
        "rejected": "Rejeitado|rejeitada|recusado|recusada",
        "deprecated": "Obsoleto|descontinuado|descontinuada|depreciado|depreciada",
        "superseded": "Substituído|substituída",
    },
    names={
        "title": "Título",
        "status": "Status|estado|situação",
        "date": "Data",
        "supersedes": "Substitui",
        "superseded_by": "Substituído por|substituída por",
        "context": "Contexto|problema",
        "rationale": "Justificativa|motivação",
        "decision": "Decisão|decisão tomada|resultado da decisão",
        "scope": "Escopo|âmbito",
        "alternatives": "Alternativas|alternativas consideradas|opções consideradas",
        "consequences": "Consequências",
        "references": "Referências",
    },
    by=" por {}",
)
_JAPANESE = Language(
    statuses={
        "proposed": "提案中|提案済み|提案|検討中|下書き|ドラフト|レビュー中",
        "accepted": "承認済み|承認済|承認|採用|採択|受理|決定|確定|合意|受け入れ",
        "rejected": "却下|棄却|不採用|否決",
        "deprecated": "非推奨|廃止",
        "superseded": "置き換え済み|置き換え|置換済み|置換",
    },
    names={
        "title": "タイトル",
        "status": "ステータス|状態",
        "date": "日付|決定日|作成日",
        "supersedes": "置換対象",
        "superseded_by": "後継",
        "context": "コンテキスト|背景|文脈|課題|背景と課題",
        "rationale": "理由|根拠",
        "decision": "決定|決定事項|決定内容|意思決定|結論",
        "scope": "適用範囲|スコープ",
        "alternatives": "代替案|検討した選択肢|選択肢",
        "consequences": "結果|影響",
        "references": "参考|参考資料|参照",
    },
    by=" ({})",
)
_CHINESE = Language(
    statuses={
        "proposed": "提议|已提议|提议中|草案|草稿|待定|讨论中",
        "accepted": "已接受|接受|已采纳|采纳|已采用|已通过|通过|已批准|已实施|已完成|已採納",
        "rejected": "已拒绝|拒绝|已否决|已驳回",
        "deprecated": "已弃用|弃用|已废弃|废弃|已过时",
        "superseded": "已取代|已被取代|被取代|已替代|已被替代|被替代",
    },
    names={
        "title": "标题",
        "status": "状态|狀態",
        "date": "日期",
        "supersedes": "取代|替代",
        "superseded_by": "被取代",
        "context": "背景|上下文|问题|背景与问题",
        "rationale": "理由|原因",
        "decision": "决策|决定|決策|决策结果|结论",
        "scope": "适用范围|范围",
        "alternatives": "备选方案|替代方案",
        "consequences": "后果|影响|结果",
        "references": "参考|参考资料",
    },
    by=" ({})",
)
LANGUAGES = (ENGLISH, _FRENCH, _GERMAN, _SPANISH, _PORTUGUESE, _JAPANESE, _CHINESE)

STATUS_EMOJI = {
    "proposed": "🟡🤔📝🚧⏳💡",
    "accepted": "✅🟢✔👍",
    "rejected": "❌🔴⛔🚫👎",
    "deprecated": "🗑⚠",
    "superseded": "🔄🔁⌛🕑",
}

_BASE_LETTERS = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
_NAME_WORDS = re.compile(r"[^\W\d_]+")
_GLOSS = re.compile(r"[/(（:：&—–]| - | (?:and|et|und|y|e) ")
_LONGEST_NAME = 80


def fold(text: str) -> str:
    """Lower case without accents. The length stays, so offsets carry over to the original."""
    return (text if text.isascii() else text.translate(_BASE_LETTERS)).lower()


def _key(name: str) -> str:
    return " ".join(_NAME_WORDS.findall(fold(unicodedata.normalize("NFC", name))))


def _meanings(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(word, meaning) for meaning, words in table.items() for word in words.split("|")]


STATUS_OF_WORD = {
    fold(word): status for language in LANGUAGES for word, status in _meanings(language.statuses)
}
_ROLES = [{_key(name): role for name, role in _meanings(language.names)} for language in LANGUAGES]
_ROLE_OF_NAME = {name: role for roles in reversed(_ROLES) for name, role in roles.items()}


def exact_role(name: str) -> str:
    """The role of a heading or label, ignoring numbers, emoji and emphasis; "" for none."""
    return _ROLE_OF_NAME.get(_key(name[:_LONGEST_NAME]), "")


def role_of(name: str) -> str:
    """Like `exact_role`, also for a name with a gloss: "Context and goals", "状态 (Status)"."""
    return _role_with_gloss(name[:_LONGEST_NAME])


@lru_cache(maxsize=1024)
def _role_with_gloss(name: str) -> str:
    return exact_role(name) or exact_role(_GLOSS.split(name, maxsplit=1)[0])


def language_of(names: Iterable[str]) -> Language:
    """The language that knows most of these headings and labels; English on a tie."""
    keys = {_key(name) for name in names}
    votes = Counter({index: len(keys & roles.keys()) for index, roles in enumerate(_ROLES)})
    return LANGUAGES[votes.most_common(1)[0][0]]


def status_word(language: Language, status: str) -> str:
    return language.statuses.get(status, "Unknown").partition("|")[0]


def role_name(language: Language, role: str) -> str:
    return language.names.get(role, ENGLISH.names[role]).partition("|")[0]
