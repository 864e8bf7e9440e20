import os

import numpy as np
import pytest
from safetensors import safe_open
from scipy.special import erf, softmax

from tests.processes import free_port, wordprint
from tests.voices import say
from wordprint.base import hub
from wordprint.features.whisper import CHECKPOINTS, log_mel, pretrained


def plain_encoder(file, mel):
    """Whisper's encoder, from its definition, in floating point."""

    def weight(name):
        return file.get_tensor(f"model.encoder.{name}")

    def gelu(x):
        return x * (1 + erf(x / 2**0.5)) / 2

    def standard(x):
        return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)

    def linear(x, name):
        return x @ weight(f"{name}.weight").T + (0 if "k_proj" in name else weight(f"{name}.bias"))

    x = mel
    for name, stride in ("conv1", 1), ("conv2", 2):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, [(1, 1), (0, 0)]), 3, axis=0)[
            ::stride
        ]
        x = gelu(
            np.tensordot(windows, weight(f"{name}.weight"), ([1, 2], [1, 2]))
            + weight(f"{name}.bias")
        )
    x = x + weight("embed_positions.weight")[: len(x)]
    for at in (f"layers.{layer}" for layer in range(4)):
        h = standard(x) * weight(f"{at}.self_attn_layer_norm.weight") + weight(
            f"{at}.self_attn_layer_norm.bias"
        )
        q, k, v = (
            linear(h, f"{at}.self_attn.{n}_proj").reshape(len(x), -1, 64).swapaxes(0, 1)
            for n in "qkv"
        )
        heard = (softmax(q @ k.swapaxes(1, 2) / 8, axis=-1) @ v).swapaxes(0, 1).reshape(x.shape)
        x = x + linear(heard, f"{at}.self_attn.out_proj")
        h = standard(x) * weight(f"{at}.final_layer_norm.weight") + weight(
            f"{at}.final_layer_norm.bias"
        )
        x = x + linear(gelu(linear(h, f"{at}.fc1")), f"{at}.fc2")
    return standard(x)


@pytest.mark.parametrize(("size", "rounding"), [("tiny", 0.2), ("base", 0.12)])
def test_the_eight_bit_graph_is_whispers_encoder(size, rounding):
    mel, revision = log_mel(say("esiaou")), CHECKPOINTS[size].revision
    path = hub.fetch(f"openai/whisper-{size}", "model.safetensors", revision, otherwise="")
    with safe_open(path, "np") as file:
        expected = plain_encoder(file, mel)
    error = pretrained(size, 4).encode(mel)[-1] - expected
    assert np.linalg.norm(error) < rounding * np.linalg.norm(expected - expected.mean(axis=0))


def test_without_the_hub_the_error_says_how_to_go_on_and_that_works(recordings, project):
    offline = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_OFFLINE": "1"}
    env = (
        os.environ
        | offline
        | {"HF_HOME": str(project / "hub"), "WORDPRINT_CACHE": str(project / "cache")}
    )
    failed = wordprint("train", recordings, "--name", "x", env=env, status=1)
    assert "could not download" in failed.stderr.splitlines()[-1]
    assert "--features cepstra" in failed.stderr.splitlines()[-1]
    done = wordprint("train", recordings, "--name", "x", "--features", "cepstra", env=env)
    assert "without background words" in done.stderr
