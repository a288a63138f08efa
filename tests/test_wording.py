"""Every message in the source has its wordings, and every wording its message."""

import ast
import pickle
import re
from collections import defaultdict
from pathlib import Path

import pytest
from fluent.runtime import FluentBundle
from fluent.syntax import ast as ftl
from fluent.syntax import parse, serialize
from pydantic import TypeAdapter

import app
from app.core.failures import DamagedEntry, Failure, Upstream
from app.core.messages import Message, duration, listed, say
from app.core.remarks import Remark, merged, note, warning
from app.tools.server import TOOLS
from app.wording import CATALOGUES, Voice, word

PACKAGE = Path(app.__file__).parent
REMARKS = {"warning", "note", "detail"}
# No person reads what these say.
FOR_MODELS_ONLY = ("companions/", "tools/", "mcpkit/", "cli/doctor")


def catalogue(voice):
    found = {}
    for file in sorted((CATALOGUES / voice).glob("*.ftl")):
        for entry in parse(file.read_text(encoding="utf-8"), with_spans=False).body:
            assert not isinstance(entry, ftl.Junk), f"{file.name}: {entry.content}"
            if isinstance(entry, ftl.Message):
                assert entry.id.name not in found, f"{entry.id.name} is worded twice"
                found[entry.id.name] = entry
    return found


ENTRIES = {voice: catalogue(voice) for voice in Voice}
ENTRIES[Voice.MODEL] = ENTRIES[Voice.ENGLISH] | ENTRIES[Voice.MODEL]
WORDINGS = {
    voice: {code: serialize(ftl.Resource([entry])).partition("=")[2] for code, entry in entries.items()}
    for voice, entries in ENTRIES.items()
}


def references(text):
    return re.findall(r"\{ ([a-z][\w-]*) \}", text)


def variables(code, voice):
    text = WORDINGS[voice][code]
    return set(re.findall(r"\$(\w+)", text)).union(*(variables(other, voice) for other in references(text)))


def messages_in_the_source():
    """For each code, where it is raised or said and with which parameters."""
    files = {
        file.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(file.read_bytes())))
        for file in PACKAGE.rglob("*.py")
    }
    makers = {"say", "Failure", *REMARKS}
    classes = [node for nodes in files.values() for node in nodes if isinstance(node, ast.ClassDef)]
    for _ in range(3):
        makers |= {node.name for node in classes if any(getattr(base, "id", None) in makers for base in node.bases)}
    found = defaultdict(list)
    for file, nodes in files.items():
        for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
            code, maker = getattr(call.args[0], "value", None), getattr(call.func, "id", None)
            if isinstance(call.args[0], ast.Constant) and (maker in makers or code in WORDINGS[Voice.MODEL]):
                given = {keyword.arg for keyword in call.keywords} | ({"columns"} if maker in REMARKS else set())
                found[code].append((file, given))
            elif maker in makers:
                assert not isinstance(call.args[0], ast.JoinedStr), f"{file}:{call.lineno} has a sentence for a code"
    return found


MESSAGES = messages_in_the_source()


@pytest.mark.parametrize("voice", Voice)
def test_every_message_has_a_wording_that_needs_no_more_than_it_is_given(voice):
    faults = [
        f"{file}: {code}"
        for code, uses in MESSAGES.items()
        for file, given in uses
        if voice is Voice.MODEL or not file.startswith(FOR_MODELS_ONLY) or code in WORDINGS[Voice.ENGLISH]
        if code not in WORDINGS[voice] or variables(code, voice) - given
    ]
    assert len(MESSAGES) > 200 and faults == []


@pytest.mark.parametrize("voice", Voice)
def test_a_wording_that_is_parsed_alone_says_what_it_does_in_its_whole_catalogue(voice):
    whole = FluentBundle(["de" if voice is Voice.GERMAN else "en"], use_isolating=False)
    whole.add_resource(ftl.Resource(list(ENTRIES[voice].values())))
    for code in WORDINGS[voice]:
        given = dict.fromkeys(variables(code, voice), 2)
        expected, errors = whole.format_pattern(whole.get_message(code).value, given)
        assert (word(Message(code, tuple(given.items())), voice), errors) == (expected.strip(), [])


def test_no_wording_is_left_over():
    assert WORDINGS[Voice.GERMAN].keys() == WORDINGS[Voice.ENGLISH].keys()
    referred_to = {code for text in WORDINGS[Voice.MODEL].values() for code in references(text)}
    assert WORDINGS[Voice.MODEL].keys() - MESSAGES.keys() - referred_to == set()


@pytest.mark.parametrize("voice", [Voice.ENGLISH, Voice.GERMAN])
def test_a_person_is_told_no_tool_id_setting_or_exception(voice):
    jargon = [
        *(tool.__name__ for tool in TOOLS),
        r"\$ids?\b",
        r"\$exception",
        "BERLIN_MCP",
        r"\b[a-z_]+=[\"\[{]",
        "bbox",
    ]
    assert [code for code, text in WORDINGS[voice].items() if re.search("|".join(jargon), text)] == []


def test_numbers_lists_and_causes_are_in_the_readers_language():
    failure = Upstream("service-count-differs", announced=12_000, received=1).adding(
        say("did-you-mean", names=listed("abc", 2))
    )
    stale = warning("saved-copy", age=duration(7_300), cause=failure.cause)
    assert re.search(r'2 hours old.* 12,000 features.*"a", "b" and 1 more', word(stale, Voice.ENGLISH))
    assert re.search(r"vor 2 Stunden.* 12\.000 Objekte.*„a“, „b“ und 1 weitere", word(stale, Voice.GERMAN))
    assert "where or bbox" in word(stale) and "where" not in word(stale, Voice.ENGLISH)
    assert TypeAdapter(Remark).validate_json(TypeAdapter(Remark).dump_json(stale)) == stale


def test_data_in_a_message_is_not_taken_for_its_syntax():
    assert "{ $name } {" in word(Failure("unknown-column", name="{ $name } {"))
    assert word(Failure("unknown-column", name="x" * 9_000)).endswith('x…".')


def test_a_failure_comes_back_whole_from_a_worker():
    sent = DamagedEntry(Path("a")).adding(say("own-fault"))
    received = pickle.loads(pickle.dumps(sent))
    assert (type(received), received.path, received.messages) == (DamagedEntry, Path("a"), sent.messages)


def test_the_same_remark_on_several_columns_is_said_once():
    remarks = [note("placeholders", name, mark="-", cells=cells) for name, cells in (("a", 2), ("b", 3), ("a", 2))]
    assert [word(remark)[:30] for remark in merged(remarks)] == ['"a", "b": 5 placeholder cells ']
