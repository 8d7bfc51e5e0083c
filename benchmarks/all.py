"""Run every benchmark, and print the docs' tables. It takes about forty minutes.

pip install '.[benchmarks,planning,serve]'
python benchmarks/all.py
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
BY_PAGE = {
    "speed": ["networks.py", "substitutes.py"],
    "inference": ["inference_engine.py"],
    "accuracy": ["withheld_facts.py", "../tools/cross_validate.py ../shared/data/gold"],
    "affordances": ["affordances.py"],
    "home": ["home.py ../shared/data/gold"],
    "repair": ["repair.py"],
    "own-models": ["models.py"],
    "robots": ["service.py", "store.py"],
    "data": ["packs_quality.py", "packs_scale.py"],
}


def main() -> None:
    failed = []
    for page, commands in BY_PAGE.items():
        print(f"\n## docs/{page}.md", flush=True)
        for script, *arguments in map(str.split, commands):
            run = subprocess.run([sys.executable, FOLDER / script, *arguments], cwd=FOLDER.parent)
            failed += [script] if run.returncode else []
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
