"""Run a Whisper encoder on a word or a window of sound, and not on 30 s of padding."""

import threading
from dataclasses import dataclass
from functools import cache
from typing import Literal
from weakref import WeakValueDictionary

import numpy as np

from wordprint.audio.clip import MAX_WORD_SECONDS, Clip
from wordprint.audio.decode import RATE
from wordprint.audio.spectra import HOP, decibels, mel_edges, mel_power
from wordprint.base import hub
from wordprint.base.arrays import Floats
from wordprint.base.files import PACKAGE, atomic_write, file_hash, user_cache

Size = Literal["tiny", "base", "small"]

FRAME = 2 * HOP  # samples between the encoder's frames: 20 ms
WINDOW = 400  # samples of each spectrum
BANDS = 80

_FLOOR_DB = 80
_SILENCE = -0.75  # the floor, on Whisper's scale
_CONTEXT = 0.2  # seconds of the recording that are kept on each side of a word
_VNNI = frozenset({"AVX512_CLX", "AVX512_ICL"})  # what NumPy calls the processors that have it
_LOADING = threading.Lock()
_RUNNING: WeakValueDictionary[bytes, WhisperEncoder] = WeakValueDictionary()


@dataclass(frozen=True)
class Checkpoint:
    layers: int
    revision: str


CHECKPOINTS: dict[Size, Checkpoint] = {
    "tiny": Checkpoint(4, "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"),
    "base": Checkpoint(6, "e37978b90ca9030d5170a5c07aadb050351a65bb"),
    "small": Checkpoint(12, "973afd24965f72e36ca33b3055d56a652f456b4d"),
}


class WhisperEncoder:
    """An encoder, ready to run. Threads may share it; each call uses one core."""

    def __init__(self, graph: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # Without VNNI, 8-bit sums overflow unless this is on; with it, they only get slower.
        if _VNNI.isdisjoint(np.show_config("dicts")["SIMD Extensions"].get("found", ())):
            options.add_session_config_entry("session.x64quantprecision", "1")
        # KleidiAI rounds activations its own way, so recent ARM chips would give other frames.
        options.add_session_config_entry("mlas.disable_kleidiai", "1")
        self.graph = graph
        # That fusion applies to a graph's last layer alone, which would then depend on the depth.
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def encode(self, mel: Floats) -> Floats:
        """(layers, frames, width) from the (2 x frames, 80) of `log_mel`."""
        return self._session.run(None, {"mel": mel[None]})[0]

    def encode_word(
        self, clip: Clip, *, margin: float, seconds: float = 1, band_hz: int = RATE // 2
    ) -> Floats:
        """The frames of the word and `margin` seconds around, centred in `seconds` of input."""
        word = clip.around_word(_CONTEXT)
        longest = int((MAX_WORD_SECONDS + 2 * _CONTEXT) * RATE)
        mel = log_mel(word.samples[:longest], band_hz)
        length = max(round(seconds * RATE / HOP), len(mel) + 10)
        lead = (length - len(mel)) // 2
        padded = np.full((length, BANDS), _SILENCE, np.float32)
        padded[lead : lead + len(mel)] = mel
        first = max(lead * HOP + word.start - round(margin * RATE), 0) // FRAME
        last = (lead * HOP + word.end + round(margin * RATE)) // FRAME
        return self.encode(padded)[:, first : last + 1]


def log_mel(samples: Floats, band_hz: int = RATE // 2) -> Floats:
    """Whisper's input, (time, 80), but with the peak at one fixed level whatever the gain."""
    power = mel_power(samples, window=WINDOW, bands=BANDS)
    power[:, mel_edges(BANDS, 0, RATE / 2)[1:-1] >= band_hz] = 0
    return log_scale(power)


def log_scale(power: Floats) -> Floats:
    """The last step of `log_mel`, for mel power that is already at hand."""
    return (decibels(power, floor_db=_FLOOR_DB) + _FLOOR_DB) / 40 + np.float32(_SILENCE)


def pretrained(size: Size, layers: int) -> WhisperEncoder:
    """The first `layers` of an encoder, downloaded and converted on first use."""
    with _LOADING:
        return _pretrained(size, layers)


@cache
def _pretrained(size: Size, layers: int) -> WhisperEncoder:
    recipe = file_hash(PACKAGE / "features" / "whisper_graph.py")[:12]
    revision = CHECKPOINTS[size].revision
    path = user_cache("encoders") / f"{size}-{layers}-{revision[:8]}-{recipe}.onnx"
    if not path.exists():
        from wordprint.features.whisper_graph import build_encoder

        otherwise = (
            "try again with a connection. To train without the encoder, use `--features cepstra`, "
            "or remove the encoder's searches from params.yaml"
        )
        weights = hub.fetch(
            f"openai/whisper-{size}", "model.safetensors", revision, otherwise=otherwise
        )
        with atomic_write(path, keep_first=True) as partial:
            partial.write_bytes(build_encoder(weights, layers))
    return shared_encoder(path.read_bytes())


def shared_encoder(graph: bytes) -> WhisperEncoder:
    """One session for a graph, however many models and stages hold it."""
    if not (encoder := _RUNNING.get(graph)):
        encoder = _RUNNING[graph] = WhisperEncoder(graph)
    return encoder
