"""Models of real sizes, on stand-ins for machines."""

from dataclasses import replace

import pytest

from implicata.config import language_models
from implicata.config.language_models import LanguageModel, with_precision
from implicata.config.room import Room
from implicata.config.settings import validate
from implicata.errors import UserError
from implicata.workflow.capacity import Site
from tests.support import context


def llama(billions, precision="fp32", architecture="LlamaForCausalLM"):
    origin = {"repository": "lab/Big", "revision": "a" * 40}
    sizes = billions * 4000, (), billions * 2000
    return LanguageModel("big", "lab--Big--at-v1", origin, *sizes, architecture, precision)


def cluster(**profile):
    site = Site.of({"slurm_partition": "cpu", **profile})
    return Room.of(site, site.device("auto", {}), {})


def request(room, model, tokens=1000, attempt=1):
    own = room.resources({}, lambda _: [model], lambda *_: tokens)
    cards = own["gpu"](None) if "gpu" in own else 0
    return cards, own["mem_mb"](None, attempt), own["runtime"](None, attempt)


@pytest.mark.parametrize(
    ("model", "cards", "taken"),
    [
        (llama(8, "bf16"), [24_000] * 4, 1),
        (llama(8), [24_000] * 4, 2),
        (llama(70, "bf16"), [80_000] * 8, 3),
        (llama(70, "bf16"), [80_000] * 2, 2),
        # It might be given the small card.
        (llama(8, "bf16"), [48_000, 8000], 2),
        (llama(7), [40_000] * 2, 1),
        (llama(7, architecture="GPTNeoXForCausalLM"), [40_000] * 2, 2),
    ],
)
def test_a_job_asks_for_the_cards_that_hold_its_model(model, cards, taken):
    room = Room("this machine", 64_000, cards)
    room.require(model)
    assert request(room, model)[0] == taken


def test_requests_follow_the_device_and_the_dataset():
    gpus, cores = cluster(gpu_partition="gpu"), cluster()
    for model in (llama(8), llama(70, "bf16")):
        (_, host, brief), (_, memory, slow) = request(gpus, model), request(cores, model)
        assert host < model.weights_mb < memory
        assert brief < 90 and brief < slow < 180
        assert brief < request(gpus, model, 10**6)[2] <= request(cores, model, 10**6)[2]
        _, last_memory, last_minutes = request(cores, model, 10**9, attempt=3)
        assert memory < last_memory < memory + 50_000 and last_minutes == 24 * 60


@pytest.mark.parametrize(
    ("room", "said", "unsaid"),
    [
        (
            Room("this machine", 64_000, [24_000]),
            ["32 GB in fp32", "24 GB on 1 GPU", "{lab--Big--at-v1: bf16}", "device: cpu", "2 GPUs"],
            [],
        ),
        (Room("this machine", 16_000), ["in bf16, 1 GPU of 80 GB or 18 GB"], ["bf16}", "device"]),
        (cluster(gpu_partition="a", gpu_mb=12_000, node_gpus=2), ["a node", "3 GPUs"], ["device"]),
        (cluster(node_mb=20_000), ["20 GB of memory", "bf16}", "4.6 billion"], []),
    ],
)
def test_a_refusal_says_what_would_fit(room, said, unsaid):
    with pytest.raises(UserError) as refusal:
        room.require(llama(8))
    assert [words for words in (*said, *unsaid) if words in str(refusal.value)] == said


@pytest.mark.parametrize("value", ["80GB", 0, 24.5])
def test_a_profile_gives_whole_numbers(value):
    with pytest.raises(UserError, match="gpu_mb must be a whole number"):
        cluster(gpu_mb=value)


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        *((key, True) for key in ("lab/big", "lab/Big@v1", "lab--Big", "lab--Big--at-v1")),
        *((key, False) for key in ("lab/Big@v2", "lab/Big-2", "Big", "gpt2")),
    ],
)
def test_a_precision_goes_to_the_model_that_it_names(tmp_path, key, meant):
    found = with_precision(context(tmp_path), llama(8), {key: "bf16"})
    assert found == (replace(llama(8, "bf16"), id="big-bf16") if meant else llama(8))
    assert found.checkpoint == "big"


@pytest.mark.parametrize(
    ("key", "meant"), [("gpt2", [0, 1]), ("openai-community/gpt2", [0, 1]), ("./gpt2", [2])]
)
def test_a_short_name_means_its_repository_and_no_folder(tmp_path, monkeypatch, key, meant):
    monkeypatch.chdir(tmp_path)
    ctx, folder = context(tmp_path), {"folder": str(tmp_path.resolve() / "gpt2")}
    published = [language_models.model(ctx, name) for name in ("gpt2", "openai-community/gpt2")]
    models = [*published, LanguageModel("own", "local-gpt2", folder, 500)]
    found = [with_precision(ctx, one, {key: "bf16"}).precision for one in models]
    assert [n for n, precision in enumerate(found) if precision == "bf16"] == meant


def test_unclear_precisions_are_refused(tmp_path):
    with pytest.raises(UserError, match="both fp32 and bf16"):
        with_precision(context(tmp_path), llama(8), {"lab/Big": "bf16", "lab/Big@v1": "fp32"})
    for value in ("fp16", {"gpt2": "int8"}, ["bf16"]):
        with pytest.raises(UserError, match=r"precision' cannot be .*: give fp32 or bf16"):
            validate({"language_models": {"precision": value}})
