"""Fetches data from its publisher into the data folder, whole or not at all."""

import hashlib
import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import platformdirs
import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter, Retry

from lscnb import __version__, cache
from lscnb.errors import LscnbError, Unavailable, warn
from lscnb.files.streams import open_zip
from lscnb.progress import progress

ATTEMPTS = 4
PAUSE = 1.0
TIMEOUT = (4, 60)  # seconds to connect, and to wait for the next bytes
_AS_STORED = {"Accept-Encoding": "identity"}  # so that sizes and ranges count the file's own bytes


class NotFound(Unavailable):
    """The server answered that it has no such file."""


@dataclass(frozen=True)
class Source:
    """A publisher's file, and where it goes in the data folder.

    `keep` matches the paths wanted from a zip, below its top folder; without it the file is kept
    as it is. `listing` is a Zenodo record, which gives the file's checksum.
    """

    url: str
    name: str
    keep: str | None = None
    listing: str | None = None
    finish: Callable[[Path], None] | None = None


def data_folder() -> Path:
    return Path(os.environ.get("LSCNB_DATA") or platformdirs.user_data_dir("lscnb")).expanduser()


def find_data(name: str) -> Path | None:
    places = (data_folder() / name, cache.cache_folder() / "data" / name)
    return next((path for path in places if path.exists()), None)


def writable_data_folder() -> Path:
    """The data folder or, if that is read-only, its stand-in inside the cache."""
    for folder in (data_folder(), cache.cache_folder() / "data"):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if folder.stat().st_mode & 0o222:  # the superuser could write all the same
                tempfile.TemporaryFile(dir=folder).close()
                return folder
        except OSError:
            continue
    raise LscnbError(f"Neither {data_folder()} nor {cache.cache_folder()} can be written to.")


def _session() -> requests.Session:
    """It tries again when a server is busy, after as long as its Retry-After header asks."""
    retry = Retry(
        total=ATTEMPTS - 1,
        connect=0,  # so as to fail at once when offline
        status_forcelist=(408, 429, 500, 502, 503, 504),
        backoff_factor=PAUSE,
        raise_on_status=False,
    )
    session = requests.Session()
    session.headers["User-Agent"] = f"lscnb/{__version__}"  # Zenodo refuses that of requests
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _raise_for_status(response: requests.Response) -> None:
    if response.status_code == 404:
        raise NotFound(f"{response.url} does not exist")
    if not response.ok:
        raise Unavailable(f"{response.url} was refused (HTTP {response.status_code})")


def remote_size(url: str) -> int:
    try:
        response = _session().head(url, timeout=TIMEOUT, allow_redirects=True, headers=_AS_STORED)
        _raise_for_status(response)
    except requests.RequestException as error:
        raise Unavailable(f"{url} could not be reached") from error
    return int(response.headers.get("Content-Length", 0))


def _continue_download(url: str, part: Path) -> None:
    have = part.stat().st_size if part.exists() else 0
    headers = _AS_STORED | ({"Range": f"bytes={have}-"} if have else {})
    with _session().get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == 416:
            part.unlink()
            raise requests.HTTPError("the part on disk is as long as the file")
        _raise_for_status(response)
        have = have if response.status_code == 206 else 0
        total = have + int(response.headers.get("Content-Length", 0))
        label = f"Downloading {url.rpartition('/')[2]}"
        bar = progress(total=total or None, initial=have, desc=label, unit="B", unit_scale=True)
        with bar, part.open("ab" if have else "wb") as file:
            for block in response.iter_content(1 << 14):
                bar.update(file.write(block))


def download(url: str, path: Path, md5: str | None = None) -> None:
    """Download with retries, carrying on from where an earlier attempt stopped."""
    part = path.with_name(path.name + ".part")
    cause = ""
    for attempt in range(ATTEMPTS):
        time.sleep(PAUSE * attempt)
        try:
            _continue_download(url, part)
        except requests.RequestException as error:
            if isinstance(error, requests.ConnectionError) and not (attempt or part.exists()):
                raise Unavailable(f"{url} could not be reached") from error
            cause = type(error).__name__
            continue
        except OSError as error:
            raise LscnbError(f"Cannot write {part}: {error.strerror}.") from error
        with part.open("rb") as file:
            sound = md5 is None or hashlib.file_digest(file, "md5").hexdigest() == md5
        if sound:
            part.replace(path)
            return
        part.unlink()
        cause = "its checksum is not the publisher's"
    raise Unavailable(f"{url} failed {ATTEMPTS} times ({cause})")


def _published_md5(source: Source) -> str | None:
    if source.listing is None:
        return None
    name = source.url.rpartition("/")[2]
    try:
        files = _session().get(source.listing, timeout=TIMEOUT).json()["files"]
        return next(f["checksum"] for f in files if f["key"] == name).removeprefix("md5:")
    except requests.ConnectionError as error:
        raise Unavailable(f"{source.url} could not be reached") from error
    except (requests.RequestException, KeyError, TypeError, StopIteration):
        warn(f"{source.listing} gave no checksum for {name}, so the download is not verified.")
        return None


def _unpack(archive_path: Path, keep: str, folder: Path) -> None:
    with open_zip(archive_path) as archive:
        for member in archive.infolist():
            parts = PurePosixPath(member.filename).parts[1:]
            if member.is_dir() or any(re.search(r"^\.|[\\:]", part) for part in parts):
                continue
            if re.fullmatch(keep, "/".join(parts)):
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)


def _install(source: Source, part: str, root: Path) -> None:
    work = root / ".downloads"
    archive, unpacked = work / f"{source.name}.download", work / source.name
    archive.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(work / f"{source.name}.lock"):
        if (root / source.name / part).exists():  # another run was quicker
            return
        download(source.url, archive, _published_md5(source))
        if source.keep is None:
            (root / source.name).parent.mkdir(exist_ok=True)
            archive.replace(root / source.name)
            return
        try:
            shutil.rmtree(unpacked, ignore_errors=True)
            _unpack(archive, source.keep, unpacked)
            if not (unpacked / part).exists():
                raise Unavailable(f"{source.url} does not hold the files expected")
            if source.finish:
                source.finish(unpacked)
            whole = not (root / source.name).exists()
            target = root / source.name / ("" if whole else part)
            target.parent.mkdir(parents=True, exist_ok=True)
            (unpacked if whole else unpacked / part).rename(target)
        except (zipfile.BadZipFile, zlib.error, LscnbError) as error:
            raise Unavailable(f"the download is unusable ({error})") from error
        except OSError as error:
            raise LscnbError(f"Cannot unpack into {root}: {error.strerror}.") from error
        finally:
            archive.unlink()
            shutil.rmtree(unpacked, ignore_errors=True)


def fetch(source: Source, part: str = "") -> Path:
    """The path of a source's data, or of a part of it, downloaded if it is not here."""
    if path := find_data(f"{source.name}/{part}"):
        return path
    root = writable_data_folder()
    try:
        _install(source, part, root)
    except Unavailable as error:
        action = "unpack it as" if source.keep else "save it as"
        raise Unavailable(
            f"{error}; download it yourself and {action} {data_folder() / source.name}"
        ) from error
    return root / source.name / part
