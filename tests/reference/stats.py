"""Writes rows.txt, of random rows in every accepted form, and its results by exact fractions.

usage: stats.py SEED ROWS NAMES DECIMALS
"""

import math
import random
import sys
from fractions import Fraction
from pathlib import Path


def rounded(value: Fraction, decimals: int) -> str:
    units = math.floor(value * 10**decimals + Fraction(1, 2))
    whole, part = divmod(abs(units), 10**decimals)
    return "-" * (units < 0) + str(whole) + (f".{part:0{decimals}}" if decimals else "")


def invent_value(dice: random.Random) -> str:
    if dice.random() < 0.9:
        return f"{dice.randint(-1000, 1000) / 10:.1f}"
    if dice.random() < 0.2:
        return repr(dice.uniform(-9, 9) * 10.0 ** dice.choice([-39, -21, -20, -7, 17]))
    whole = dice.choice(["", "+", "-", "00", "-0"]) + str(dice.randrange(10 ** dice.randint(1, 18)))
    places = dice.choice([0, 1, 2, 6, 20, 21, 56])
    fraction = "".join(dice.choices("0123456789", k=places))
    return whole + (dice.choice(".,") + fraction if places else "")


def spell(dice: random.Random, name: str, value: str) -> str:
    if dice.random() < 0.95:
        return f"{name};{value}\n"
    forms = ["{};{}\r\n", " {} ;\t{} \n", '"{}";"{}"\n', "\n{};{}\n", "{};{}\n;\r\n"]
    return dice.choice(forms).format(name, value)


def main() -> None:
    seed, rows, name_count, decimals = map(int, sys.argv[1:])
    dice = random.Random(seed)
    names = [
        "".join(dice.choices("abé東🌧", k=dice.choice([1, 3, 5, 8, 30]))) + str(number)
        for number in range(name_count)
    ]
    values: dict[str, list[Fraction]] = {}
    lines = ["\ufeff# made up\nstation;degrees\n"]
    for _ in range(rows):
        name, value = dice.choice(names), invent_value(dice)
        values.setdefault(name, []).append(Fraction(value.replace(",", ".")))
        lines.append(spell(dice, name, value))
    Path("rows.txt").write_bytes("".join(lines).removesuffix("\n").encode())
    table = ["name,min,mean,max,count\n"]
    for name in sorted(values, key=str.encode):
        own = values[name]
        figures = min(own), sum(own, Fraction(0)) / len(own), max(own)
        table.append(f"{name},{','.join(rounded(x, decimals) for x in figures)},{len(own)}\n")
    Path("expected.csv").write_bytes("".join(table).encode())


if __name__ == "__main__":
    main()
