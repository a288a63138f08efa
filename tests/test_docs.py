import ast
import re

import pytest

from app import Settings
from app.sql.audit.run import RULES
from scripts.reference import DOCS, pages

RECIPES = re.findall(
    r"```python\n(.*?)```\n\nFirst row: `(.*?)`", (DOCS / "recipes.md").read_text(encoding="utf-8"), re.S
)


def test_the_reference_is_current():
    assert [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text] == [], (
        "run scripts/reference"
    )


def test_every_setting_is_described():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []


def test_links_between_pages_lead_somewhere():
    for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_every_rule_of_the_audit_is_listed():
    listed = re.findall(r"^\| `(\w+)` \|", (DOCS / "audit.md").read_text(encoding="utf-8"), re.M)
    assert listed == [rule.__module__.rpartition(".")[2] for rule in RULES]


def test_troubleshooting_headings_are_real_messages():
    files = [file for suffix in ("py", "ftl") for file in (DOCS.parent / "app").rglob(f"*.{suffix}")]
    messages = "\n".join(file.read_text(encoding="utf-8") for file in files)
    headings = re.findall(r"^### (.*)", (DOCS / "troubleshooting.md").read_text(encoding="utf-8"), re.M)
    assert [heading for heading in headings if heading not in messages] == []


@pytest.mark.parametrize("number", range(len(RECIPES)))
async def test_recipes_give_what_they_say(demo, number):
    source, first_row = RECIPES[number]
    call = ast.parse(source, mode="eval").body
    reply = await demo.call(call.func.id, **{keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords})
    assert (", ".join(reply.rows[0]), reply.warnings) == (first_row, [])
