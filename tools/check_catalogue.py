"""List the faulty rows of the catalogue, or of some of its files."""

import sys
from pathlib import Path

from situated.knowledge.catalogue import SHIPPED, Catalogue
from situated.knowledge.catalogue.checks import faults_of


def main() -> None:
    catalogue = Catalogue.shipped()
    files = tuple(str(Path(name).resolve()) for name in sys.argv[1:]) or ""
    faults = [fault for fault in faults_of(catalogue) if fault.startswith(files)]
    for fault in faults:
        print(fault.replace(f"{SHIPPED}/", ""))
    print(f"{len(faults)} faults; {len(catalogue.things)} things, {len(catalogue.uses)} uses")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
