import hashlib
import io
import json
import random
import time
import zipfile
from dataclasses import replace

import pytest

from lscnb import load_benchmark, read_corpus
from lscnb.corpus import reader
from lscnb.errors import Unavailable
from lscnb.files import download
from lscnb.papers.benchmarks.catalogue import BENCHMARKS

USES = "lemma\tgrouping\tidentifier\tcontext\tindexes_target_token\nkey\t1\ta\tA key.\t2:5\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


ARCHIVE = zipped(
    {
        "dwug_en/data/key/uses.csv": USES,
        "dwug_en/graphs/key": random.Random(0).randbytes(100_000),
        "dwug_en/data/../uses.csv": "outside",
        "__MACOSX/data/._key/uses.csv": "litter",
    }
)


@pytest.fixture
def publisher(server, monkeypatch):
    """Serves `en` as Zenodo does. `send` answers the requests for the archive."""
    source = replace(
        BENCHMARKS["en"].source, url=f"{server.url}/dwug_en.zip", listing=f"{server.url}/api"
    )
    monkeypatch.setitem(BENCHMARKS, "en", replace(BENCHMARKS["en"], source=source))
    monkeypatch.setattr(download, "PAUSE", 0)
    listing = {
        "files": [{"key": "dwug_en.zip", "checksum": f"md5:{hashlib.md5(ARCHIVE).hexdigest()}"}]
    }
    server.send = lambda request: request.reply(ARCHIVE)
    server.answer = lambda r: (
        r.reply(json.dumps(listing).encode()) if r.path == "/api" else server.send(r)
    )
    return server


def kept(folder):
    return [
        str(p.relative_to(folder)) for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"
    ]


def test_only_what_is_needed_is_unpacked_and_only_once(publisher, tmp_path):
    assert load_benchmark("en").usages["context"].tolist() == ["A key."]
    assert kept(tmp_path / "data") == ["dwug_en/data/key/uses.csv"]
    publisher.requests.clear()
    load_benchmark("en")
    assert publisher.requests == []


def test_a_broken_transfer_resumes(publisher):
    def resume(request):
        start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
        request.reply(ARCHIVE[start:], 206)

    answers = [
        lambda r: r.reply(status=503),
        lambda r: r.reply(ARCHIVE[:60_000], length=len(ARCHIVE)),
        resume,
    ]
    publisher.send = lambda request: answers.pop(0)(request)
    assert len(load_benchmark("en").usages) == 1 and not answers


def test_a_wrong_checksum_installs_nothing(publisher, tmp_path):
    publisher.send = lambda request: request.reply(ARCHIVE + b"x")
    with pytest.raises(Unavailable, match="checksum"):
        load_benchmark("en")
    assert kept(tmp_path / "data") == []


def test_an_interrupted_unpacking_leaves_no_folder(publisher, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(download.shutil, "copyfileobj", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load_benchmark("en")
    assert not (tmp_path / "data/dwug_en").exists()


def test_offline_says_where_the_files_go(publisher):
    publisher.stop()
    with pytest.raises(Unavailable, match=r"could not be reached.*unpack it as .*data/dwug_en"):
        load_benchmark("en")


def test_a_read_only_data_folder_sends_downloads_to_the_cache(publisher, tmp_path):
    (tmp_path / "data").mkdir(mode=0o555)
    assert len(load_benchmark("en").usages) == 1
    assert kept(tmp_path / "data") == [] and (tmp_path / "cache/data/dwug_en").exists()


def test_a_missing_subset_joins_one_that_was_put_there_by_hand(server, monkeypatch, tmp_path):
    entry = BENCHMARKS["no23"]
    monkeypatch.setitem(
        BENCHMARKS, "no23", replace(entry, source=replace(entry.source, url=server.url))
    )
    archive = zipped({f"repo-abc/subset{n}/data/key/uses.tsv": USES for n in (1, 2)})
    server.answer = lambda request: request.reply(archive)
    (tmp_path / "data/nor_dia_change/subset1").mkdir(parents=True)
    assert load_benchmark("no23").language == "no"
    assert kept(tmp_path / "data") == ["nor_dia_change/subset2/data/key/uses.tsv"]


def test_eltec_as_its_publisher_lays_it_out(server, monkeypatch):
    tei = "<TEI><teiHeader/><text><body><p>It rained.</p></body></text></TEI>"
    metadata = "filename\tauthor-name\ttitle\treference-year\tfirst-edition\n"
    metadata += "ENG1_A\tAmes\tOne\t1850\t1849\nENG2_B\tBell\tTwo\t1901\tNA\n"
    files = {
        "r/ELTeC-eng_metadata.tsv": metadata,
        "r/level1/ENG1_A.xml": tei,
        "r/level1/ENG2_B.xml": tei,
    }
    server.answer = lambda request: request.reply(zipped(files))
    monkeypatch.setattr(reader, "ELTEC", replace(reader.ELTEC, url=server.url))
    corpus = read_corpus("eltec")
    assert corpus.documents[["year", "author"]].to_numpy().tolist() == [
        [1849, "Ames"],
        [1901, "Bell"],
    ]
    assert [text for _, text in corpus.paragraphs()] == ["It rained."] * 2


def test_it_names_itself_and_waits_as_long_as_it_is_asked_to(publisher):
    serve, times = publisher.answer, []

    def as_zenodo(request):
        times.append(time.monotonic())
        if request.headers["User-Agent"].startswith("python-requests"):
            request.reply(status=403)
        elif len(times) == 1:
            request.reply(status=429, headers={"Retry-After": 1})
        else:
            serve(request)

    publisher.answer = as_zenodo
    assert len(load_benchmark("en").usages) == 1 and times[1] - times[0] >= 1


def test_asking_for_a_files_size_is_tried_again(publisher):
    answers = [lambda r: r.reply(status=503), lambda r: r.reply(b"12345")]
    publisher.send = lambda request: answers.pop(0)(request)
    assert download.remote_size(publisher.url) == 5
