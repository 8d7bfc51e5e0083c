"""The sorts of variable that formulas are built from, and what the subject of each is.

Given the object's kind and material they are independent, but for bounds on one quantity.
"""

# These are certain given the kind and the material.
KIND = "kind"  # Thing: the taxonomy puts the object under it.
MATERIAL = "material"  # str: the object is made of it, or of a finer one.
USUALLY = "usually"  # str: the kind is usually in this state, as a wet wipe is wet.
USED_UP = "used up"  # The kind is a supply or an ingredient.
OF_NO_KIND = "of no kind"  # In the paper's profile, "none of these".
LISTS = "lists"  # frozenset[str]: the kind's own row lists one of these uses, or a case of one.
EXACTLY = "exactly"  # Thing: it is of this very kind, and of no finer one.
AS_MADE = "as made"  # The material is one that the kind's row lists.
CATALOGUED = "catalogued"  # The kind has a row of its own.
LABEL = "label"  # int: this one of a detector's hypotheses is right.
CERTAIN_SORTS = frozenset(
    {
        KIND,
        MATERIAL,
        USUALLY,
        USED_UP,
        OF_NO_KIND,
        LISTS,
        EXACTLY,
        AS_MADE,
        CATALOGUED,
        LABEL,
    }
)

OVER = "over"  # Bound: the object's size or mass is over a limit.
CELL = "cell"  # Attribute: the knowledge gives the object this attribute.
LISTED = "listed"  # str: as CELL for a use, but with no guess at what a row leaves out.
CELL_IF = "cell if"  # (Attribute, state): as CELL for a place, in a state that moves the object.
MOVES_IF = "moves if"  # str: the kind belongs somewhere else in this state.
INSIDE = "inside"  # Nesting: the object is at the inner place, given that it is at the outer one.
OUTSIDE = "outside"  # Nesting: the same, given that it is not.
IMPAIRS = "impairs"  # (state, bool): this state stops it doing a declared, or an undeclared, use.
IMPROVISES = "improvises"  # str: having all that this use needs is in fact enough.
TRUSTED = "trusted"  # (Attribute, traits): observations decide, and not the knowledge.
OBSERVED = "observed"  # (Attribute, traits): what observations say.
STILL_THERE = "still there"  # float: the object has not moved since this time.
CHANCE = "chance"  # (name, probability): the same chance for every kind.
BY_KIND = "by kind"  # A hashable function from kinds to their chances, which a task supplies.

# These stand for formulas that are filled in later.
ATOM = "atom"  # A Subject, in a rule.
RULE_APPLIES = "rule applies"  # int: the conditions of this fragment, which relate objects, hold.
