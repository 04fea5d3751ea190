"""Downloads from the Hugging Face hub."""

from pathlib import Path

lazy from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

from tez.errors import TezError

_LONGEST_WAIT = 86_400


def download(repository: str, name: str, revision: str | None = None) -> tuple[Path, str | None]:
    """The file at that revision; or the latest one, with the hash that the hub gives for it."""
    # Behind a slow mirror people set this to "for ever", which overflows the client's wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = wait = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    try:
        if revision:
            return Path(hf_hub_download(repository, name, revision=revision)), None
        published = get_hf_file_metadata(hf_hub_url(repository, name), timeout=wait)
        return Path(hf_hub_download(repository, name, revision=published.commit_hash)), published.etag
    except Exception as error:  # the hub's client passes on the errors of several transports
        cause = str(error).strip().partition("\n")[0]
        raise TezError(f"Cannot download {name} of {repository}: {cause}") from error
