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
    NO_ZONES = "the regions belong to no zones"
    NO_MONTHS = "needs dates that give the month, over more than half a year"
    MISSING_MONTHS = "needs a figure for each of the twelve months"
    FEW_PER_STRATUM = "needs twice as many regions with the factor as there are classes"
    ONE_STRATUM = "the factor hardly varies"
    UNDER_3_FLOWS = "needs 3 flows between regions, at different distances"
    FEW_FLOWS = "fitted to fewer than 10 flows"
    SMALL_FIT = "fitted to fewer than 10 regions"
    SMALL_MAP = "tested on fewer than 30 regions"
