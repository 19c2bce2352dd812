"""Whole runs on a GPU, with random weights in the shape of Llama 3's 8 billion.

    python -m benchmarks.large_model passive_1.jsonl TOKENIZER SCRATCH [--sentences 20000]

The sentences are those of `minimal_pairs`. TOKENIZER is any causal model's folder. SCRATCH needs
17 GB. Scores are checked against one plain pass of transformers for each sentence, in fp32.
"""

import argparse
import json
import subprocess
from pathlib import Path

import pandas as pd
import torch
import transformers

from benchmarks.measure import snakemake, time_command
from benchmarks.minimal_pairs import pairs
from tests.language_models.tiny import plain_causal

SHAPE = {"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32}
SHAPE |= {"num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256}
CHECKED = 100


def write_model(folder: Path, tokenizer, sentences) -> list[float]:
    """Returns the sentences' log-probabilities."""
    torch.manual_seed(0)
    with torch.device("cuda"):
        config = transformers.LlamaConfig(**SHAPE)
        network = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        network.float().eval()
        return [plain_causal(network, tokenizer, text) for text in sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("blimp", "tokenizer", "scratch"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--sentences", type=int, default=20_000)
    given = parser.parse_args()
    table, scratch = pairs(given.blimp, given.sentences), given.scratch
    tokenizer = transformers.AutoTokenizer.from_pretrained(given.tokenizer)
    expected = write_model(scratch / "llama", tokenizer, table["sentence"][:CHECKED])
    torch.cuda.empty_cache()
    table.to_csv(scratch / "items.csv", index=False)
    print(torch.cuda.get_device_name(), flush=True)
    for precision in ("fp32", "bf16"):
        own = f"{{precision: {precision}, word_boundaries: false}}"
        settings = {"datasets": "items.csv", "models": "./llama", "language_models": own}
        command = snakemake(scratch, "--cores=all", outdir=precision, name="run", **settings)
        whole = time_command(command, stdout=subprocess.DEVNULL)
        (record,) = (scratch / precision).glob("store/score_words/*/job.json")
        job = json.loads(record.read_text())
        scores = pd.read_parquet(scratch / precision / "run/scores/items/llama.parquet")["score"]
        gap = (scores[:CHECKED] - expected).abs().max()
        print(f"{precision}, {len(table):,} sentences: {whole}; scoring {job['seconds']} s")
        print(f"  on {job['facts']['device']}; largest difference {gap:.1e}", flush=True)


if __name__ == "__main__":
    main()
