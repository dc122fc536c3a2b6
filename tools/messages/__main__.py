import argparse
import sys
from pathlib import Path

from forestviz.text.catalogue import catalogue_path
from tools.messages.editing import Catalogue
from tools.messages.extraction import extract


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.messages")
    parser.add_argument(
        "action",
        choices=["list", "merge"],
        help="list the untranslated messages in FILE, or update the catalogue with the translations in FILE",
    )
    parser.add_argument("language", help="its code, such as zh")
    parser.add_argument("file", type=Path, metavar="FILE")
    options = parser.parse_args(arguments)
    catalogue = Catalogue(catalogue_path(options.language), extract())
    refusals = []
    if options.action == "list":
        options.file.write_text("".join(f"{line}\n" for line in catalogue.missing_lines()), encoding="utf-8")
    else:
        refusals = catalogue.merge(options.file.read_text(encoding="utf-8-sig").splitlines())
    print(*refusals, f"Untranslated: {len(catalogue.missing)}", sep="\n")
    return 1 if refusals else 0


if __name__ == "__main__":
    sys.exit(main())
