"""Why a measure is missing or is to be read with care."""

from enum import StrEnum


class Reason(StrEnum):
    NO_VOLUME = "the total volume is 0"
    UNDER_2_POSITIVE = "needs 2 regions with a positive volume"
    UNDER_3_POSITIVE = "needs 3 regions with a positive volume"
    UNDER_4_POSITIVE = "needs 4 regions with a positive volume"
    UNDER_11_POSITIVE = "needs 11 regions with a positive volume"
    ALL_EQUAL = "all volumes are equal"
    EXACT_FIT = "the fit is exact, so t is undefined"
    NO_LINKS = "no two regions are known to be neighbours"
    UNDER_4_LINKED = "needs 4 regions that have a neighbour"
    NO_POINTS = "the regions have no coordinates"
    COLLINEAR = "the regions lie on one line"
    CIRCULAR = "the ellipse is a circle, so it has no direction"
    SMALL_FIT = "fitted to fewer than 10 regions"
    SMALL_MAP = "tested on fewer than 30 regions"
