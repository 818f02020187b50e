import re

from bot.settings import Settings
from tests import reference


def test_the_generated_page_has_not_drifted_and_has_every_setting():
    page = reference.PAGE.read_text()
    assert page == reference.page(), "Run `make docs`."
    assert [name for name in Settings.model_fields if f"`BETIMES_{name.upper()}`" not in page] == []


def test_every_link_between_pages_leads_somewhere():
    for page in [reference.ROOT / "README.md", *(reference.ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path if path else page).read_text()
            headings = [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", target)
            ]
            assert not anchor or anchor in headings, (page.name, path, anchor)
