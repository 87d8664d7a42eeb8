"""Writes the same seeded documents in each corpus format, and their plain text as STEM.txt.

usage: write_corpus.py STEM DOCUMENTS [SEED]
"""

import csv
import json
import random
import sys

WORDS = 'the tide turns boats wait café река 𐐨𐐩 it\'s a,b x;y "so" back\\slash WARC/1.0 12'.split()

Document = list[str]


def make_documents(count: int, chance: random.Random) -> list[Document]:
    def line() -> str:
        return " ".join(chance.choices(WORDS, k=chance.randint(2, 12)))

    return [[line() for _ in range(chance.randint(1, 4))] for _ in range(count)]


def as_jsonl(documents: list[Document], chance: random.Random) -> str:
    records = []
    for number, lines in enumerate(documents):
        members = [("id", number / 7), ("meta", {"text": ["no", None]}), ("text", "\n".join(lines))]
        chance.shuffle(members)
        records.append(json.dumps(dict(members), ensure_ascii=chance.random() < 0.5) + "\n")
    return "".join(records)


def as_tsv(documents: list[Document]) -> str:
    rows = [f"clip.mp3\t{line}\ten\n" for lines in documents for line in lines]
    return "path\tsentence\tlocale\n" + "".join(rows)


def as_wet(documents: list[Document]) -> str:
    def record(kind: str, body: str) -> str:
        size = len(body.encode())
        return f"WARC/1.0\r\nWARC-Type: {kind}\r\nContent-Length: {size}\r\n\r\n{body}\r\n\r\n"

    bodies = [record("conversion", "\n".join(lines) + "\n") for lines in documents]
    return record("warcinfo", "software: test\r\n") + "".join(bodies)


def as_srt(documents: list[Document]) -> str:
    cues = []
    for number, lines in enumerate(documents, 1):
        speakers = ["- <i>" + line.replace(" ", "</i>\r\n", 1) + "\r\n" for line in lines]
        cues.append(f"{number}\r\n00:00:01,000 --> 00:00:02,500\r\n{''.join(speakers)}\r\n")
    return "".join(cues)


def main() -> None:
    stem = sys.argv[1]
    chance = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
    documents = make_documents(int(sys.argv[2]), chance)
    contents = {
        "txt": "".join(line + "\n" for lines in documents for line in lines),
        "jsonl": as_jsonl(documents, chance),
        "tsv": as_tsv(documents),
        "wet": as_wet(documents),
        "srt": as_srt(documents),
    }
    for suffix, content in contents.items():
        with open(f"{stem}.{suffix}", "wb") as file:
            file.write(content.encode())
    with open(f"{stem}.csv", "w", encoding="utf-8", newline="") as table:
        rows = [["a, b", "\n".join(lines), ""] for lines in documents]
        csv.writer(table).writerows([["label", "Text", "note"], *rows])


if __name__ == "__main__":
    main()
