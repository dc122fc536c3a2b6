import argparse
import sys
from pathlib import Path

from forestviz.text.catalogue import catalogue_path
from tools.messages.editing import Catalogue
from tools.messages.extraction import extract


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.messages",
        description="Update a language's catalogue, and list the messages that lack a translation.",
    )
    parser.add_argument("language", help="its code, such as zh")
    parser.add_argument(
        "--merge", type=Path, metavar="FILE", help="instead of updating, take translations of that list"
    )
    options = parser.parse_args()
    catalogue = Catalogue(catalogue_path(options.language))
    if options.merge is None:
        catalogue.update(extract())
        sys.stdout.writelines(f"{line}\n" for line in catalogue.missing_lines())
        return 0
    refusals = catalogue.merge(options.merge.read_text(encoding="utf-8").splitlines())
    sys.stderr.writelines(f"{line}\n" for line in refusals)
    return 1 if refusals else 0


sys.exit(main())
