"""Scores with their intervals: arm by arm, and batch by batch."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from agent.lab.results import Results, Row
from agent.views.growth_figure import COLOURS


def scores(results: Results, metric: str) -> go.Figure:
    rows = [row for row in results.tests if row.score.n]
    drawn = go.Figure(
        go.Scatter(
            x=[row.score.mean for row in rows],
            y=[row.name for row in rows],
            error_x=_whiskers(rows),
            mode="markers",
            marker={"size": 12, "color": COLOURS[0]},
            hovertemplate="%{y}: %{x:.2f}<extra></extra>",
        )
    )
    if results.majority:
        drawn.add_vline(results.majority[1], **_majority(results.majority[0]), annotation_position="top")
    drawn.update_layout(height=100 + 40 * len(rows), margin={"t": 24, "b": 10})
    drawn.update_xaxes(range=[-0.02, 1.02], title=f"{metric}, with its 95% interval", showgrid=True)
    drawn.update_yaxes(range=[len(rows) - 0.5, -0.5], tickfont_size=14)
    return drawn


def curve(results: Results, metric: str) -> go.Figure:
    """A batch runs with what the batches before it taught, so it stands between two tests."""
    drawn = go.Figure()
    lines = (("Held-back examples", results.tests, 0.0), ("Training batch, as it ran", results.batches, 0.5))
    for (name, listed, before), colour in zip(lines, COLOURS, strict=False):
        rows = [row for row in listed if row.score.n]
        drawn.add_scatter(
            x=[row.stage.batch - before for row in rows],
            y=[row.score.mean for row in rows],
            error_y=_whiskers(rows),
            name=name,
            mode="markers" if before else "lines+markers",
            marker={"size": 10, "color": colour},
            hovertemplate="%{y:.2f}<extra></extra>",
        )
    if results.majority:
        drawn.add_hline(results.majority[1], **_majority(results.majority[0]))
    batches = results.experiment.stages[-1].batch
    drawn.update_layout(height=320, margin={"t": 10, "b": 10}, legend={"orientation": "h", "y": 1.15})
    drawn.update_xaxes(range=[-0.2, batches + 0.2], dtick=max(1, batches // 12), title="Batches learnt from")
    drawn.update_yaxes(range=[-0.04, 1.04], title=metric)
    return drawn


def _whiskers(rows: Sequence[Row]) -> dict[str, Any]:
    above, below = [r.score.high - r.score.mean for r in rows], [r.score.mean - r.score.low for r in rows]
    return {"array": above, "arrayminus": below, "thickness": 1.5, "width": 5}


def _majority(label: str) -> dict[str, Any]:
    return {
        "line": {"dash": "dot", "color": "#8a9596", "width": 1.5},
        "annotation_text": f"Always “{escape(label[:40])}”",
    }
