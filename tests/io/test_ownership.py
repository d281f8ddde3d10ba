"""Output of version 0.1.0 is still known as ours, so that a run can be repeated over it."""

import shutil

from spacy_cgcn.io.output import staged_pipeline
from spacy_cgcn.news.folder import drafted
from spacy_cgcn.pretrained import SPORTS

# The start of each file, as that version wrote it.
NEWS = {
    "articles.jsonl": '{"source": "a.txt", "url": null, "title": null, "published": null, '
    '"duplicate_of": null, "reprints": 0, "sports": 0.1, "kept": false, "text": "", "ents": []',
    "events.csv": "\ufeffevent_id,name,other_names,province,city,first_date,last_date,articles",
    "skipped.csv": "\ufeffsource,reason\r\n",
    "report.html": '<!DOCTYPE html>\n<html lang="zh-Hans">\n<head>\n'
    '<meta name="saved-files" content="figures/map.svg tables/regions.csv">',
    "spatial.json": '{\n "source": {\n  "name": null\n },\n "settings": {\n  "e2_threshold": 2.0',
    "figures/map.svg": "<svg/>",
    "tables/regions.csv": "\ufeff地区",
}


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def test_a_news_folder(tmp_path):
    for name, text in (NEWS | {"figures/mine.svg": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    with drafted(tmp_path, [], [], report=True) as draft:
        (draft / "events.csv").write_text("new")
    assert names_in(tmp_path) == {"events.csv", "figures", "figures/mine.svg"}


def test_a_pipeline(tmp_path):
    shutil.copytree(SPORTS, tmp_path, dirs_exist_ok=True)
    with staged_pipeline(tmp_path) as draft:
        (draft / "meta.json").write_text("new")
    assert names_in(tmp_path) == {"meta.json", "README.md"}  # A user may have added to the card.
