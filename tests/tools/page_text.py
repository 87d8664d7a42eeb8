"""Prints the text of a report page, a line for each paragraph, row or label. Fails if the page
could run or fetch anything, or if a chart is not well-formed."""

import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

LINE_TAGS = {"p", "tr", "dt", "h1", "h2", "h3", "text", "svg"}
ACTIVE_TAGS = {"script", "img", "image", "link", "a", "iframe", "object", "embed", "form"}


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        assert tag not in ACTIVE_TAGS, tag
        for name, value in attrs:
            assert not name.startswith("on") and name != "src", name
            assert not name.endswith("href") or (value or "").startswith("#"), value
        self.text += "\0" if tag in LINE_TAGS else " | " if tag in ("td", "th", "dd") else ""
        if tag == "mark" or ("class", "word new") in attrs:
            self.text += "*"

    def handle_data(self, data: str) -> None:
        if self.lasttag not in ("style", "title", "desc"):
            self.text += data


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        source = file.read()
    assert not re.search(r"[\0-\x08\x0b-\x1f]|@import|url\((?!#)", source)
    charts = re.findall(r"<svg.*?</svg>", source, re.DOTALL)
    for chart in charts:
        ElementTree.fromstring(chart)
    page = Page()
    page.feed(source)
    lines = [" ".join(line.split()).strip("| ") for line in page.text.split("\0")]
    sys.stdout.buffer.write("\n".join([*filter(None, lines), f"{len(charts)} charts\n"]).encode())


main()
