"""Writes the example's set-cover instances into train/ and test/ beside this file."""

import random
from pathlib import Path


def set_cover(seed: int, rows: int = 150, columns: int = 300, density: float = 0.05) -> str:
    """In LP format: choose the cheapest columns that cover every row."""
    generator = random.Random(seed)
    names = [f"x{column}" for column in range(columns)]
    lines = [
        "Minimize",
        " cost:",
        *(f"  + {generator.randint(1, 100)} {name}" for name in names),
        "Subject To",
    ]
    for row in range(rows):
        lines.append(f" r{row}: {' + '.join(generator.sample(names, round(density * columns)))} >= 1")
    return "\n".join([*lines, "Binaries", *(f" {name}" for name in names), "End", ""])


if __name__ == "__main__":
    for part, seeds in [("train", range(40)), ("test", range(40, 70))]:
        folder = Path(__file__).parent / part
        folder.mkdir(exist_ok=True)
        for seed in seeds:
            (folder / f"cover-{seed:02}.lp").write_text(set_cover(seed))
