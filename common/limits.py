"""Every limit on input, each set well above real use. docs/limits.md says what each one counts."""

from .errors import LimitError

# Words and questions
MAX_SEEDS = 5_000
MAX_NAME_CHARACTERS = 200
MAX_CATALOGUE_ROWS = 50_000
MAX_QUERY_CHARACTERS = 100_000
MAX_NESTING = 100
MAX_RULES = 1_000
MAX_PAIRS = 100_000
MAX_DRAWN_OBJECTS = 10

# Files
MAX_TEXT_FILE_BYTES = 100_000_000
MAX_LINES = 1_000_000
MAX_TABLE_CELLS = 20_000_000
MAX_SEED_FILE_CHARACTERS = 2_000_000
MAX_YAML_CHARACTERS = 2_000_000
MAX_CLASSES = 100_000
MAX_EVIDENCE_CHARACTERS = 20_000_000
MAX_NETWORK_BYTES = 1_000_000_000
# At up to 24 bytes each, these make a file that is still within the limit for reading it.
MAX_EXPORTED_ENTRIES = 4_000_000

# Inference
MAX_GROUND_VARIABLES = 1_000_000
MAX_SAMPLES = 1_000_000_000
MAX_EXACT_BYTES = 3_000_000_000
MAX_EXPANDED_ENTRIES = 50_000_000
MAX_SAMPLED_STATES = 65_536

# Plans
MAX_PDDL_BYTES = 1_000_000
MAX_OBJECTS = 1_000
MAX_TIME_LIMIT = 86_400

# The service is stricter than the library, since one caller must not hold up the others.
MAX_REQUEST_BYTES = 1_000_000
MAX_REQUEST_WORDS = 200
MAX_REQUEST_ITEMS = 1_000
MAX_REQUEST_CHARACTERS = 5_000
MAX_REQUEST_SAMPLES = 10_000_000
MAX_REQUEST_SECONDS = 5
MAX_REQUEST_WORK = 20


def check_limit(what: str, amount: float, limit: int) -> None:
    """Refuse an `amount` of `what` ("seed words") that is past its limit."""
    if amount > limit:
        # A product of sizes can be too large for a float, and too long to read.
        shown = f"{amount:,.0f}" if amount < 10**18 else "over 10^18"
        raise LimitError(f"too many {what}: {shown}, and the limit is {limit:,}")
