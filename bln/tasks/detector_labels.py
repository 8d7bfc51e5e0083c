"""What the labels of COCO, on which most detectors are trained, mean.

Their senses are fixed by the data set, so no context may sway them: its mouse is never a rodent.
"""

from ...knowledge import plain_name

_PINNED = """
    apple.n.01 banana.n.02 bear.n.01 bed.n.01 bench.n.01 bird.n.01 boat.n.01 book.n.02
    bottle.n.01 bowl.n.01 broccoli.n.02 bus.n.01 cake.n.03 car.n.01 carrot.n.03 cat.n.01
    chair.n.01 couch.n.01 cow.n.01 cup.n.01 dog.n.01 elephant.n.01 fork.n.01 horse.n.01
    hot_dog.n.02 keyboard.n.01 kite.n.03 knife.n.01 microwave.n.02 mouse.n.04 orange.n.01
    person.n.01 scissors.n.01 sheep.n.01 sink.n.01 spoon.n.01 tie.n.01 toaster.n.02 toilet.n.02
    toothbrush.n.01 train.n.01 truck.n.01 tv.n.02 umbrella.n.01
"""
_SENSES = {
    **{plain_name(sense.partition(".")[0]): sense for sense in _PINNED.split()},
    "stop sign": "street_sign.n.01",
    "sports ball": "ball.n.01",
    "potted plant": "pot_plant.n.01",
    "motorbike": "motorcycle.n.01",
    "pottedplant": "pot_plant.n.01",
}


def detector_name(label: str) -> str:
    """The name to look up for a detector's label."""
    return _SENSES.get(plain_name(label), label)
