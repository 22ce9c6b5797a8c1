"""Cut the HTML report's font from DejaVu Math TeX Gyre: python tools/build_font.py FONT.ttf

A browser stretches roots and brackets only with a font that has a MATH table. The licence
(math-font-licence.txt, beside the result) must travel with each copy, so the font holds it too.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

TARGET = Path(__file__).parents[1] / "pacsym" / "audit" / "report" / "math.woff"
CHARACTERS = (
    "20-7E,A0,AF,B1,B7,D7,F7,2C6-2DC,300-30C,332,391-3F5,2016,2026,2032-2034,203E,20D7,2102-2135,"
    "2190-2194,21A6,21D0-21D4,2200-22A5,22C0-22C6,22EE-22F1,2308-230B,23DE-23DF,27E8-27E9,"
    "27F5-27FA,2A7D-2A7E,1D400-1D4B5,1D538-1D550,1D6E2-1D71B,1D7D9"
)
NAME_RECORDS, LICENCE_RECORD = (1, 3, 4, 6, 16), 13


def main() -> None:
    font = TTFont(sys.argv[1], recalcTimestamp=False)
    options = subset.Options(hinting=False, layout_features=[], name_IDs=["*"])
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    cutter.subset(font)
    for record in font["name"].names:
        if record.nameID in NAME_RECORDS:
            record.string = "pacsym-math"
    licence = TARGET.with_name("math-font-licence.txt").read_text("utf-8")
    font["name"].setName(licence, LICENCE_RECORD, 3, 1, 0x409)
    font.flavor = "woff"
    font.save(TARGET)


if __name__ == "__main__":
    main()
