import sys
from pathlib import Path

print("cost", 1 + abs(float(Path(sys.argv[1]).read_text()) - float(sys.argv[2])))
