import json

import numpy as np
import pytest
import shapely
from pyproj import Proj

from spacy_cgcn import InputError
from spacy_cgcn.report import write_report
from spacy_cgcn.report.maps.basemap import HEIGHT, INSET, WIDTH, lay_out, project
from spacy_cgcn.report.maps.boundaries import Boundaries, built_in_boundaries, read_boundaries
from spacy_cgcn.report.maps.layers import study_maps
from spacy_cgcn.report.wording import Wording
from spacy_cgcn.spatial import Settings, analyse
from spacy_cgcn.spatial.regions import units

LEFT, TOP = INSET[:2]
INSET_BOX = shapely.box(LEFT, TOP, LEFT + INSET[2], TOP + INSET[3])


@pytest.fixture(scope="module")
def basemap():
    return lay_out(built_in_boundaries("province"), "province")


def test_the_projection_is_albers():
    degrees = np.array([(105, 30), (74, 39), (135, 48), (112, 4)])
    theirs = np.column_stack(
        Proj(proj="aea", lat_1=25, lat_2=47, lon_0=105, R=6371008.8)(*degrees.T)
    )
    ours = project(degrees) * (1, -1)
    assert ours - ours[0] == pytest.approx((theirs - theirs[0]) / 1000, abs=1e-6)


@pytest.mark.parametrize(
    ("lon", "lat"),
    [(123.47, 25.74), (124.56, 25.92), (109.57, 18.16)],
    ids=["钓鱼岛", "赤尾屿", "海南"],
)
def test_the_main_frame_reaches(basemap, lon, lat):
    drawn = np.vstack([ring for rings in basemap.rings.values() for ring in rings])
    assert np.linalg.norm(drawn - project([(lon, lat)]), axis=1).min() < 10


def test_the_inset_covers_nothing_and_no_islet_is_lost(basemap):
    boundaries = built_in_boundaries("province")
    plane = shapely.transform([*boundaries.regions.values(), *boundaries.lines], project)
    assert not shapely.intersects(plane, INSET_BOX).any()
    frame = shapely.box(0, 0, WIDTH, HEIGHT)
    beyond = sum(not frame.contains(part) for part in shapely.get_parts(plane[:-1]))
    inset = [r for r in basemap.rings["海南"] if INSET_BOX.covers(shapely.MultiPoint(r))]
    rings = shapely.get_rings(shapely.get_parts(boundaries.regions["海南"]))
    assert 0 < beyond < len(inset) == len(rings)
    assert sum(INSET_BOX.contains(shapely.MultiPoint(line)) for line in basemap.lines) == 9
    assert len(basemap.rings) == 34


def test_taiwan_is_coloured_like_the_rest_or_said_to_lack_data(basemap):
    def drawn(volumes):
        return study_maps(analyse(volumes), basemap, Wording("zh", "province"), "")[0]

    with_data, without = drawn({"台湾": 3, "广东": 3, "北京": 1}), drawn({"广东": 3, "北京": 1})
    assert with_data.panels[0].fills["台湾"] == with_data.panels[0].fills["广东"]
    assert "台湾省资料暂缺" not in with_data.small_print
    assert "台湾省资料暂缺" in without.small_print
    assert "未经地图审核" in without.small_print


def test_a_legend_gives_both_bounds(basemap):
    def legend(*volumes):
        study = analyse(
            dict(zip(units("province"), volumes, strict=False)), settings=Settings(classes=3)
        )
        return list(study_maps(study, basemap, Wording("en", "province"), "")[0].legend)[:3]

    assert legend(2, 3, 10, 12, 40) == ["2–3", "4–12", "13–40"]
    assert legend(2.5, 3, 10, 12.5, 40) == ["2.50–3", "3–12.50", "12.50–40"]


def test_leading_cities_are_named_where_they_have_room():
    boxes = {name: shapely.box(110, 21, 117, 25) for name in ("广州", "佛山", "成都", "武汉")}
    labels = lay_out(Boundaries(boxes, [], built_in=False), "city", ["广州", "佛山", "成都"]).labels
    assert [label.name for label in labels] == ["广州", "成都"]


def geojson(path, *features):
    items = [{"properties": p, "geometry": shapely.geometry.mapping(g)} for p, g in features]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": items}))
    return path


def test_own_boundaries_replace_the_built_in(tmp_path):
    path = geojson(
        tmp_path / "own.geojson",
        ({"area": 110000, "name": "广东省"}, shapely.box(110, 21, 117, 25)),
        ({"adcode": 330000}, shapely.box(118, 27, 122, 31)),
        (None, shapely.LineString([(122.5, 23), (123, 24)])),
    )
    own = read_boundaries(path, "province")
    assert (list(own.regions), len(own.lines)) == (["广东", "浙江"], 1)
    page = write_report(analyse({"广东": 2, "浙江": 1}), tmp_path, boundaries=path).read_text(
        "utf-8"
    )
    assert (page.count('<path id="r'), "天地图" in page) == (2, False)


def test_bad_boundaries_are_refused(tmp_path):
    path = tmp_path / "own.geojson"
    for features, message in (
        ([({"name": "广东"}, shapely.box(1e6, 2e6, 2e6, 3e6))], "EPSG:4326"),
        ([({"name": "Atlantis"}, shapely.box(110, 21, 117, 25))], "no polygon is a province"),
    ):
        with pytest.raises(InputError, match=message):
            read_boundaries(geojson(path, *features), "province")
    for text in ("", "[1]", '{"features": [{"properties": 1, "geometry": 2}]}', "[" * 100_000):
        path.write_text(text)
        with pytest.raises(InputError, match="not a GeoJSON"):
            read_boundaries(path, "province")
