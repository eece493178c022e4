"""Building blocks for the dashboards, over Grafana's Foundation SDK."""

import re
from collections.abc import Mapping, Sequence

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models.common import BigValueColorMode, BigValueGraphMode, DataSourceRef
from grafana_foundation_sdk.models.dashboard import (
    DashboardCursorSync,
    DashboardLinkType,
    VariableRefresh,
    VariableSort,
)

_SOURCE = DataSourceRef(type_val="prometheus", uid="${datasource}")

Panel = stat.Panel | timeseries.Panel


def scoped(query: str, matchers: str = "") -> str:
    """Narrows each `{...}` to the chosen installation, and spells out the range `[_]`."""
    scope = ['installation="$installation"', matchers]
    query = re.sub(r"\{(.*?)\}", lambda found: f"{{{', '.join(filter(None, [*scope, found[1]]))}}}", query)
    return query.replace("[_]", "[$__rate_interval]")


def number(title: str, query: str, unit: str = "short", note: str = "") -> stat.Panel:
    return (
        stat.Panel()
        .title(title)
        .description(note)
        .datasource(_SOURCE)
        .unit(unit)
        .span(4)
        .height(4)
        .color_mode(BigValueColorMode.NONE)
        .graph_mode(BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).instant())
    )


def chart(title: str, queries: Mapping[str, str], unit: str = "short", note: str = "") -> timeseries.Panel:
    """`queries` are by their legend."""
    panel = (
        timeseries.Panel().title(title).description(note).datasource(_SOURCE).unit(unit).span(12).height(8)
    )
    panel.axis_soft_min(0).legend(common.VizLegendOptions().show_legend(True))
    for letter, (legend, query) in zip("ABCDEF", queries.items(), strict=False):
        panel.with_target(prometheus.Dataquery().ref_id(letter).expr(query).legend_format(legend).range())
    return panel


def choice(label: str, series: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(label)
        .datasource(_SOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(VariableSort.ALPHABETICAL_ASC)
    )


def board(name: str, panels: Sequence[Panel], *choices: dashboard.QueryVariable) -> dashboard.Dashboard:
    others = dashboard.DashboardLink("Tunery").type(DashboardLinkType.DASHBOARDS).tags(["tunery"])
    built = (
        dashboard.Dashboard(f"Tunery: {name}")
        .uid(f"tunery-{name}")
        .tags(["tunery"])
        .time("now-1h", "now")
        .refresh("10s")
        .tooltip(DashboardCursorSync.CROSSHAIR)
        .link(others.include_vars(True).keep_time(True))
        .with_variable(dashboard.DatasourceVariable("datasource").type("prometheus"))
    )
    for variable in (choice("installation", "tunery_bus_connected"), *choices):
        built.with_variable(variable)
    for identity, panel in enumerate(panels, 1):
        built.with_panel(panel.id(identity))
    return built
