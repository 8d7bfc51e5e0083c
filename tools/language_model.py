"""Ask a language model how lines about everyday things go on: "spatula for ...".

One pass gives the probability of every word that could come next, which is far cheaper than
asking about each fact. Lines that begin alike share their tokens, under one attention mask.
"""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

# The word that asks each question. A last question, "on what?", follows the likeliest use.
CUES = {"place": " in", "use": " for", "property": " is", "material": " of"}

EXAMPLES = """Common sense about everyday things: where each is usually kept (in), \
what it is used for (for), what it is like (is), and what it is made of (of).
- stapler in office
- trowel for digging soil
- anvil is heavy
- violin of wood
- edge tool: razor for shaving beards
- yogurt in fridge
- lawn mower in shed
- gasoline is flammable
- envelope of paper
- dressing: bandage in cabinet
- bread: cracker is edible
- leash for walking dogs
- necklace in drawer
- balloon of rubber
- light bulb is fragile
- glue for sticking paper
-"""

EXAMPLES_OF_ALTERNATIVES = """When something is missing, something else may do the same job.
- no stapler? Use paperclips
- no trowel? Use spoon
- no yogurt? Use buttermilk
- no envelope? Use folder
- no edge tool: razor? Use clippers
- no leash? Use rope
- no wheelbarrow? Use cart
- no glue? Use tape
- no bread: cracker? Use toast
- no hammock? Use cot
-"""


class LanguageModel:
    def __init__(self, examples: str = EXAMPLES) -> None:
        torch.set_grad_enabled(False)
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.bfloat16).eval()
        self._cache = DynamicCache()
        tokens = self.tokenizer(examples).input_ids
        self._model.model(torch.tensor([tokens]), past_key_values=self._cache)
        self._example_length = len(tokens)

    def log_probabilities(self, states: np.ndarray) -> np.ndarray:
        """Each token's log probability of coming next, from the states that `read` gives."""
        logits = self._model.lm_head(torch.from_numpy(states).bfloat16())
        return torch.log_softmax(logits.float(), dim=-1).numpy()

    def read(self, subjects: Sequence[str]) -> np.ndarray:
        """The model's states [subject, question, dimension] at the end of each question."""
        tree = _TokenTree()
        ends = [
            [tree.add(self.tokenizer(f" {subject}{cue}").input_ids) for cue in CUES.values()]
            for subject in subjects
        ]
        states = self._run(tree, first=0)[ends]

        use = list(CUES).index("use")
        verbs = self.log_probabilities(states[:, use]).argmax(axis=1).tolist()
        known = len(tree.tokens)
        more = [tree.add([verb], after=end[use]) for verb, end in zip(verbs, ends, strict=True)]
        patients = self._run(tree, first=known)[np.array(more) - known]
        self._cache.crop(-len(tree.tokens))
        return np.concatenate([states, patients[:, None]], axis=1).astype(np.float16)

    def read_alternatives(self, subjects: Sequence[str]) -> np.ndarray:
        """The same for one more question, which needs `EXAMPLES_OF_ALTERNATIVES`."""
        tree = _TokenTree()
        ends = [[tree.add(self.tokenizer(f" no {name}? Use").input_ids)] for name in subjects]
        states = self._run(tree, first=0)[ends]
        self._cache.crop(-len(tree.tokens))
        return states.astype(np.float16)

    def _run(self, tree: "_TokenTree", first: int) -> np.ndarray:
        sees = tree.ancestry()[first:]
        visible = np.hstack([np.ones((len(sees), self._example_length), dtype=bool), sees])
        output = self._model.model(
            torch.tensor([tree.tokens[first:]]),
            attention_mask=torch.tensor(np.where(visible, 0, -1e30)).bfloat16()[None, None],
            position_ids=torch.tensor(visible.sum(axis=1) - 1)[None],
            past_key_values=self._cache,
        )
        return output.last_hidden_state[0].float().numpy()


class _TokenTree:
    """Several lines of tokens, with each shared beginning held once."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}

    def add(self, tokens: Sequence[int], after: int = -1) -> int:
        for token in tokens:
            after = self._nodes.setdefault((after, token), len(self.tokens))
            if after == len(self.tokens):
                self.tokens.append(token)
        return after

    def ancestry(self) -> np.ndarray:
        """Whether each token [row] follows each other token [column] on its own line."""
        follows = np.eye(len(self.tokens), dtype=bool)
        for (parent, _), node in self._nodes.items():
            if parent >= 0:
                follows[node] |= follows[parent]
        return follows
