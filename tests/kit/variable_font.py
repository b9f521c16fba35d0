"""Write a variable CFF2 font, in which each ASCII character is a box, to the path that is given."""
import sys

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString

names = {code: f"c{code}" for code in range(32, 127)}
glyphs = [".notdef", *names.values()]
font = FontBuilder(1000, isTTF=False)
font.setupGlyphOrder(glyphs)
font.setupCharacterMap(names)
font.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
font.setupFvar([("wght", 100, 400, 900, "Weight")], [])
box = [50, 0, "rmoveto", 400, 600, -400, "hlineto"]
font.setupCFF2({name: T2CharString(program=list(box)) for name in glyphs}, regions=[{"wght": (0, 1, 1)}])
font.setupHorizontalMetrics({name: (500, 50) for name in glyphs})
font.setupHorizontalHeader(ascent=800, descent=-200)
font.setupOS2()
font.setupPost()
font.save(sys.argv[1])
