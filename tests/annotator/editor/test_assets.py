import gzip
import re

import pytest
from django.conf import settings
from django.templatetags.static import static

from annotator.editor import assets

STATIC = settings.FRONTEND / "static"
# A comment or a string, whichever begins first.
PIECE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`""")


def test_an_entry_comes_with_its_imports_and_is_kept_for_good(client):
    plain = client.get(static(assets.EDITOR))
    packed = client.get(static(assets.EDITOR), headers={"Accept-Encoding": "br, gzip"})
    assert b"class Editor extends" in plain.content
    assert gzip.decompress(packed.content) == plain.content
    assert "immutable" in packed["Cache-Control"]


def test_a_script_that_is_no_part_of_the_editor_is_sent_as_it_is_written(client):
    assert client.get(static("site.js")).getvalue() == (STATIC / "site.js").read_bytes()


def test_no_module_of_the_editor_is_sent_twice():
    defined = [
        name for entry in assets.ENTRIES for name in re.findall(r'^modules\["(.*?)"\]', assets.script(entry), re.M)
    ]
    assert len(defined) == len(set(defined))
    assert "editor/dom.js" in defined


@pytest.mark.parametrize("entry", assets.ENTRIES)
def test_modules_keep_to_the_forms_that_can_be_joined(entry):
    for name in assets.modules(entry):
        rest = assets.EXPORT.sub("", assets.IMPORT.sub("", assets.bare(name)))
        assert not re.findall(r"^(?:import|export)\b(?!\().*", rest, re.M), name
        if name != entry:
            assert name not in assets.ENTRIES
            assert "import.meta" not in rest, name
            assert not re.search(r"^await\b", (STATIC / name).read_text(encoding="utf-8"), re.M), name


def test_taking_out_comments_changes_no_string():
    for name in {*assets.SHEETS, *(name for entry in assets.ENTRIES for name in assets.modules(entry))}:
        written, sent = (
            [piece for piece in PIECE.findall(text) if not piece.startswith("/")]
            for text in ((STATIC / name).read_text(encoding="utf-8"), assets.bare(name))
        )
        assert written == sent, name
