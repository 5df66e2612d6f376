"""Tokens, workers, shared rate limits, and each run's tickets in a column of their own."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_table(
        "workers", sa.Column("id", sa.Text(), primary_key=True), sa.Column("seen", sa.Double(), nullable=False)
    )
    op.create_table(
        "paces", sa.Column("provider", sa.Text(), primary_key=True), sa.Column("next_at", sa.Double(), nullable=False)
    )
    op.execute("INSERT INTO paces (provider, next_at) VALUES ('model', 0), ('search', 0)")
    op.add_column("runs", sa.Column("tickets", sa.Text(), nullable=False, server_default=""))
    connection = op.get_bind()
    for run_id, body in connection.execute(sa.text("SELECT id, body FROM runs WHERE busy")).all():
        tickets = " ".join(ticket["id"] for ticket in json.loads(body)["tickets"])
        connection.execute(
            sa.text("UPDATE runs SET tickets = :tickets WHERE id = :id"), {"tickets": tickets, "id": run_id}
        )
