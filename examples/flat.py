"""A robot's morning in a small flat: it loads the map, looks, searches, learns and tidies up.

    python examples/flat.py

It leaves flat.bln, the network, and flat.svg, a picture of the search, in the current folder.
"""

from pathlib import Path

from situated.bln import Network, build, read_detections

HERE = Path(__file__).parent


def look_at_the_coffee_table(home: Network) -> Network:
    """Take a frame of Ultralytics' output, and count what it shows. A track counts only once."""
    scene = home.scene(read_detections(HERE / "detections.json", classes="coco80"))
    cutter = scene.which("UsedFor(x,Cut)")[0]
    print(f"To cut with: {cutter.label} (track {cutter.id}, {cutter.probability:.2f})")
    for match in scene.which("HasProperty(x,Portable)"):
        facts = f'IsA(x,"{match.label}"), AtLocation(x,coffee_table_1)'
        home = home.observe(facts, track=match.id)
    return home


def search(home: Network, thing: str, really_at: str) -> None:
    """Go to the first place, and ask again from there, until the thing turns up."""
    searched, here = [], "hall_1"
    while here != really_at:
        here = home.locate(thing, searched, start=here)[0].name
        searched.append(here)
    print(f"Search for {thing}: {', '.join(searched)}")


def tidy_up(home: Network, things: list[str]) -> None:
    for thing in things:
        best = home.put_away(thing)[0]
        print(f"Put away {thing}: {best.name} ({best.probability:.2f}; {best.reasons[0]})")


home = build(["mug", "keys", "shirt"], environment="house").with_map(HERE / "flat.yaml")
home = look_at_the_coffee_table(home)

search(home, "keys", really_at="desk_1")
Path("flat.svg").write_text(home.draw(locate="keys", start="hall_1"), encoding="utf-8")

# One mug has a name, so its own sightings lead.
home = home.with_object("mug_3", "mug").observe("AtLocation(mug_3,nightstand_1)")
print(f"mug_3 is at: {home.locate('mug_3')[0].name}")

for thing, place in [("shirt", "basket_1"), ("socks", "basket_1"), ("doll", "chest_1")]:
    home = home.with_preference(thing, place)
tidy_up(home, ["sweater", "teddy bear", "milk", "dirty plate"])

home.save("flat.bln")
