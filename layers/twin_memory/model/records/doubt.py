"""Doubt: a later turn seems to change a value, and no record explains it. Whatever the reader, it can miss a change."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, islice
from operator import attrgetter

from twin_memory.model.passage import Passage
from twin_memory.model.records.attributes import HOME, PLANS, QUOTED
from twin_memory.model.records.record import Claim
from twin_memory.model.records.values import forbids, value_terms
from twin_memory.text.choices import matters_in, picks_otherwise
from twin_memory.text.english import RELATIONS, lifts_an_allergy, tells_of_change, topic_terms
from twin_memory.text.own_words import own_words
from twin_memory.text.sentences import sentences

RARE = 3
"""A word of a sentence that more changes than this mention does not show which of them is about it."""

_I = r"(?:^|\b(?:i|we)(?:['’]\w+)? )(?:(?:have|am|are|was|got|been|just|\w+ly) )*"
_NO_LONGER = r"(?:no longer {0} (?:there|here|for them)|(?:don['’]?t|do not) {0} (?:there|here|for them) any ?more)\b"
_MOVE = (
    rf"{_I}(?:mov(?:ed|ing)|relocat\w+|emigrat\w+)"
    r"(?: house| home| away| abroad| out\b| in with|(?: \w+)? to (?-i:[A-Z]))"
    r"|\b(?:my|our) new (?:address|flat|apartment|house|home(?:town)?|place)\b|\b(?:since|after) the move\b"
    rf"|{_I}{_NO_LONGER.format('live')}"
    r"|\b(?:umgezogen|neue adresse|mud[aeé](?:do|mos|i)?|nueva dirección|déménagé|trasferit[oai]|verhuisd)\b"
    rf"|переехал|搬[家到]|{_I}(?:now live in|liv(?:e|ing) in [\w ]{{1,30}} now)\b"
)
_NEW_JOB = (
    rf"{_I}(?:resigned|retired|laid off|fired|sacked|let go|made redundant|unemployed|promoted|quit\W*$)"
    rf"|{_I}(?:between jobs|(?:freelance|self-employed) now|{_NO_LONGER.format('work')})"
    rf"|{_I}(?:(?:quit|left|lost) my|(?:accepted|signed|took|got) (?:the|an?|their)) (?:job|offer)\b"
    r"|\b(?:my|the) (?:notice|new (?:job|role|employer))\b|\blast day at (?:work|the office)"
    rf"|{_I}(?:now work (?:at|for)|work(?:ing)? (?:at|for) [\w ]{{1,30}} now)\b"
)
_NEW_DIET = rf"{_I}(?:(?:started|back to|(?:gone|went|going) back to) eating|eat(?:ing)? (?:\w+ ){{1,2}}again)"
_SIGNS = {
    **dict.fromkeys((*HOME, "address"), _MOVE),
    **dict.fromkeys(("employer", "job_title"), _NEW_JOB),
    "diet": _NEW_DIET,
    "plan": r"\b(?:(?:up|down)grade|(?:back on|switch|move|cancel|change)\w*(?: \S+){0,4} (?:tier|subscription)\b)",
    "instruction": r"\b(?:forget|ignore|scrap) (?:all|my)(?: (?:of|my|previous|earlier))* (?:instruction|rule)s\b",
    "partner": r"\b(?:broke up|split up|divorc\w+|separated|my ex)\b",
    "name": r"\b(?:changed my name|(?:go|going) by \w+ now)\b",
    "form_of_address": r"\b(?:(?:call|address)(?:ing)? me (?!(?:an?|on|at|by|back|if|when)\b)|going by \w+ now)",
}
"""What tells of a change to an attribute without naming its value."""
_SIGN_OF = {attribute: re.compile(sign, re.IGNORECASE) for attribute, sign in _SIGNS.items()}
# No sign begins inside an ASCII word, and to say so first spares trying each of them at every letter.
_ANY_SIGN = re.compile(rf"(?!(?<=\w)[ -~])(?:{'|'.join(dict.fromkeys(_SIGNS.values()))})", re.IGNORECASE)
_LIFTS_A_RULE = re.compile(
    r"\b(?:no (?:more|longer)|any ?more|stop(?:ped)?|instead|forget|scra(?:p|tch)\w*|from now on|back (?:on|to)|end of"
    r"|switch\w*|drop\w*|chang\w+|done with|g[ai]ven? up|quit|(?:is|s) over)\b"
)
_SETS_A_RULE = re.compile(r"\b(?:from now on|going forward|in future|back to|switch\w* to|enough)\b")
_AGAIN = re.compile(r"\bagain\b")
_COMPLAINS = re.compile(r"\byou(?:['’](?:re|ve))? (?:\w+ )?\w+(?:ed|ing)\b")
_OF_ANOTHER = re.compile(rf"\W*(?:(?:my|our) (?:{'|'.join(sorted(RELATIONS))})|he|she|if)\b(?! and i\b)(?!.*\bme\b)")
_OF_A_THING = re.compile(
    r"\b(?:left|mov(?:ed|ing)|dropp\w+|returned|pushed) (?:my|the|a|an|our|his|her|it|them)\b(?! (?:job|role))"
    r"|^\W*(?!(?:i|we|just|finally)\b)\w+ \w+ed (?:the|their|its|an?)\b(?!.*\b(?:me|my)\b)"
)
"""An umbrella that is left at Acme, a meeting that is moved to Leeds, or a party that Acme has cancelled."""


@dataclass(frozen=True, slots=True)
class ChangeTurn:
    """A passage in which someone tells of a change of their own."""

    passage: Passage
    sentences: tuple[tuple[str, set[str]], ...]
    """Those that do, in lower case, each with its terms."""
    keys: frozenset[str]
    """What it is looked up by: those terms, and a key for each attribute that it tells of without naming a value."""


def change_turn(passage: Passage) -> ChangeTurn | None:
    if passage.voice == "machine" or passage.kind == "document" or not _is_kept(passage.words):
        return None
    said = (each for each in sentences(own_words(passage.words)[0]) if not each.endswith("?"))
    told = [each for each in said if _is_kept(each) and not _OF_ANOTHER.match(each.lower())]
    found = tuple((each.lower(), topic_terms(each)) for each in told)
    signs = (
        _key_of(name) for each in filter(_ANY_SIGN.search, told) for name, sign in _SIGN_OF.items() if sign.search(each)
    )
    matters = (_key_of(matter) for each, _ in found if _SETS_A_RULE.search(each) for matter in matters_in(each))
    return ChangeTurn(passage, found, frozenset(signs).union(matters, *(own for _, own in found))) if told else None


def _key_of(attribute: str) -> str:
    return f"sign of {attribute}"


def _is_kept(words: str) -> bool:
    """Less than a word of change can lift a rule."""
    lower = words.lower()
    return _may_change_a_value(words) or bool(
        _AGAIN.search(lower) or (_SETS_A_RULE.search(lower) and matters_in(lower))
    )


def _may_change_a_value(words: str) -> bool:
    return bool(tells_of_change(words) or lifts_an_allergy(words) or _ANY_SIGN.search(words))


@dataclass(frozen=True)
class Changes:
    """The turns in which one subject tells of a change."""

    turns_with: Callable[[Set[str], str], Iterable[ChangeTurn]]
    """Those that have all of some keys, and come after some order."""

    @classmethod
    def among(cls, turns: Sequence[ChangeTurn]) -> "Changes":
        return cls(lambda keys, after: (turn for turn in turns if keys <= turn.keys and turn.passage.order > after))

    def bearing_on(self, claim: Claim, source: Passage) -> list[Passage]:
        """The turns after the claim was said in `source`: those that tell of its attribute, then those that name it."""
        signed = (turn.passage for turn in self.turns_with({_key_of(claim.attribute or "")}, source.order))
        naming = self._calling_off if claim.attribute in QUOTED | PLANS else self._naming
        found = signed, naming(claim, source), self._overruling(claim, source)
        newest_first = (sorted(turns, key=attrgetter("order"), reverse=True) for turns in found)
        return list(dict.fromkeys(chain(*newest_first)))

    def _naming(self, claim: Claim, source: Passage) -> Iterator[Passage]:
        for passage, sentence in self._sentences(value_terms(claim), source.order):
            if claim.attribute == "allergy":
                bears = lifts_an_allergy(sentence)
            else:
                bears = _may_change_a_value(_OF_A_THING.sub("", sentence))
            if bears:
                yield passage

    def _calling_off(self, claim: Claim, source: Passage) -> Iterator[Passage]:
        """People call a rule or a plan off in the words that they gave for it, which a reader may not have kept."""
        words = value_terms(claim)
        said = max(sentences(source.words), key=lambda sentence: len(topic_terms(sentence) & words))
        for term in words | value_terms(replace(claim, value=said)):
            told = list(islice((each for each in self._sentences({term}) if _may_change_a_value(each[1])), RARE + 1))
            for passage, sentence in told if len(told) <= RARE else ():
                if passage.order > source.order and (claim.attribute in PLANS or _LIFTS_A_RULE.search(sentence)):
                    yield passage

    def _overruling(self, claim: Claim, source: Passage) -> Iterator[Passage]:
        """Turns that want again what an instruction forbids, or pick another language, length or the like."""
        if claim.attribute not in QUOTED or not (rule := claim.value):
            return
        if claim.attribute == "instruction" and forbids(claim):
            naming = self._sentences(value_terms(claim), source.order)
            yield from (passage for passage, said in naming if _AGAIN.search(said) and not _COMPLAINS.search(said))
        for matter in sorted(matters_in(rule)):
            for turn in self.turns_with({_key_of(matter)}, source.order):
                if any(picks_otherwise(said, rule) for said, _ in turn.sentences):
                    yield turn.passage

    def _sentences(self, words: Set[str], after: str = "") -> Iterator[tuple[Passage, str]]:
        turns = self.turns_with(words, after) if words else ()
        return ((turn.passage, sentence) for turn in turns for sentence, found in turn.sentences if words <= found)
