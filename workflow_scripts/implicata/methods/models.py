"""What each model of a run is, and what its score measures, for the methods and the page."""

from collections.abc import Collection, Mapping
from typing import Any

from implicata.english.phrases import in_words
from implicata.methods.records import Records

# By study: a causal model's score, and that of one which sees ahead.
_LANGUAGE_UNITS = {
    "typicality": (
        "the log-probability of the sentence that describes an event",
        "the log-probability of an event’s judged word in its sentence",
    ),
    "sentences": (
        "the log-probability of a whole text",
        "the pseudo-log-probability of a whole text",
    ),
    "scales": ("the log-probability of a scale’s strong word",) * 2,
    "cloze": ("the log-probability of an answer in its gap",) * 2,
}


def described(
    model: Mapping[str, Any],
    studies: Collection[str],
    records: Records,
    settings: Mapping[str, Any],
) -> dict[str, Any]:
    """`studies` are those in which the model ran."""
    found = {**model, "size": ""}
    if checkpoint := model["checkpoint"]:
        facts = records.facts_with("kind", checkpoint["id"])
        causal = facts["kind"] == "causal"
        units = [both[not causal] for study, both in _LANGUAGE_UNITS.items() if study in studies]
        found |= {
            "parameters": facts.get("parameters"),
            "size": in_words(facts["parameters"]) if "parameters" in facts else "",
            "family": facts["kind"],
            "start_token": facts.get("start_token"),
            "description": f"a {facts['kind']} language model",
            "unit": f"{', or '.join(units)}, in nats" if units else model["unit"],
        }
        if "sentences" in studies and settings["sentences"]["unit"] == "bits":
            found["unit"] += " (the report gives texts in bits)"
    elif model["adapts"]:
        found["card"] = records.facts_with("card", model["id"])["card"]
    elif "sentences" in studies:
        # `sentences.fit` takes the logarithm of a probability.
        mean = "the mean logarithm" if model["name"] == "sop" else "the mean"
        found["unit"] += f"; a text gets {mean} of that over its verbs and arguments"
    return found | {"studies": list(studies)}
