"""Prints reference.json: what PyTorch and transformers make of sentences from the sample library.

Needs torch and transformers. The token numbers are for timing another runtime on the same input.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

SAMPLES = Path(__file__).parents[2] / "samples"


def sentences(name: str) -> list[str]:
    lines = (SAMPLES / f"{name}.txt").read_text().splitlines()
    prose = " ".join(line for line in lines if line[:1].isalpha())
    return re.split(r"(?<=\.) (?=[A-Z])", re.sub(r"<ref>.*?</ref>|\[\[([^\]|]*\|)?|\]\]|'''", "", prose))


def scored(repository: str, pairs: list[list[str]]) -> Iterator[dict[str, object]]:
    tokenizer = AutoTokenizer.from_pretrained(repository)
    model = AutoModelForSequenceClassification.from_pretrained(repository).float().eval()
    for pair in pairs:
        inputs = tokenizer(*pair, truncation=True, max_length=512, return_tensors="pt")
        with torch.inference_mode():
            logits = [round(logit, 5) for logit in model(**inputs).logits[0].tolist()]
        yield {"pair": pair, "logits": logits, "tokens": inputs["input_ids"][0].tolist()}


page = [f"{name}: {sentence}" for name in ["Tide", "Moon", "Tidal_power"] for sentence in sentences(name)][:64]
reader = [["What causes the tides, and why twice a day?", sentence] for sentence in page]
judge = [
    [page[0], "Tides are caused by the wind."],
    [" ".join(page[:8]), "The ﬁrst tide — 潮 — is “high”."],
    [" ".join(page[:24]), "The sea rises and falls."],
]
rows = {
    "reader": list(scored("cross-encoder/ms-marco-MiniLM-L6-v2", reader)),
    "judge": list(scored("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", judge)),
}
print(json.dumps(rows, ensure_ascii=False, separators=(",", ":")))
