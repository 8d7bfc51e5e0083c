"""The paper's protocol: a person judges a network's own outputs."""

from ..bln import Network
from ..common.arguments import tuple_of
from ..common.errors import FileError
from ..common.files import PathLike, as_path
from ..common.tables import write_csv
from ..knowledge import RELATIONS


def write_labelling_template(networks: list[Network], path: PathLike) -> int:
    """Write each seed against each of its network's concepts, and return the number of rows.

    Labels are left empty and answers left out, so that they cannot sway whoever fills the file in.
    """
    if as_path(path).exists():
        raise FileError(f"{path} exists, and may hold labels: choose another file")
    rows = {
        (relation, seed, answer.name, "")
        for network in tuple_of(networks, Network, "networks")
        for seed in network.senses
        for relation in RELATIONS
        for answer in network.rank(relation, seed)
    }
    write_csv(path, ("relation", "object", "concept", "label"), sorted(rows))
    return len(rows)
