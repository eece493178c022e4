"""Writes the example's cities into train/ and test/ beside this file."""

import random
from pathlib import Path

CITIES = 120

for part, seeds in [("train", range(30)), ("test", range(30, 60))]:
    folder = Path(__file__).parent / part
    folder.mkdir(exist_ok=True)
    for seed in seeds:
        generator = random.Random(seed)
        lines = [f"{generator.randrange(1000)} {generator.randrange(1000)}\n" for _ in range(CITIES)]
        (folder / f"cities-{seed:02}.xy").write_text("".join(lines))
