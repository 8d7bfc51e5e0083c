"""Every limit on input, each set well above real use."""

from .errors import LimitError

MAX_SEEDS = 5_000
MAX_NAME_CHARACTERS = 200
MAX_TEXT_FILE_BYTES = 100_000_000
MAX_NETWORK_BYTES = 1_000_000_000
MAX_QUERY_CHARACTERS = 100_000
MAX_NESTING = 100
MAX_GROUND_VARIABLES = 1_000_000
MAX_SAMPLES = 1_000_000_000
MAX_EXACT_BYTES = 3_000_000_000
MAX_EXPANDED_ENTRIES = 50_000_000
MAX_SAMPLED_STATES = 65_536


def check_limit(what: str, amount: float, limit: int) -> None:
    """Refuse an `amount` of `what` ("seed words") that is past its limit."""
    if amount > limit:
        raise LimitError(f"too many {what}: {amount:,.0f}, and the limit is {limit:,}")
