"""Pretrained weights from the Hugging Face hub, at pinned revisions."""

from pathlib import Path

from wordprint.base.errors import WordprintError


def fetch(repository: str, file: str, revision: str, *, otherwise: str) -> Path:
    """The local copy of a file. `otherwise` tells the user how to go on without it."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # the hub's client and its transport share no base class
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise WordprintError(
            f"could not download {file} of {repository} from huggingface.co ({cause}); {otherwise}"
        ) from error
