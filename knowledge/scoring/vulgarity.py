"""ConceptNet's contributors swear, and a robot should not quote them."""

import re

_VULGAR = re.compile(
    r"\b(\w*(fuck|shit|asshole|whore)\w*|(ass|arse|anus|bitch|boob|bum|butt|cock|crap|cum|cunt|damn"
    r"|dick|dildo|fag|faggot|fart|jerk off|nigger|orgasm|penis|piss|poo|poop|porn|porno|prick|pussy"
    r"|rape|retard|sex|sexy|slut|tit|turd|twat|vagina|wank)(e?s|p?ed|p?ing|p?y)?|masturbat\w+)\b"
)


def is_vulgar(text: str) -> bool:
    """
    >>> is_vulgar("paper UsedFor wipe ass"), is_vulgar("glass UsedFor hold cocktail")
    (True, False)
    """
    return _VULGAR.search(text) is not None
