"""Jobs, their specs, runs and events."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.String(64), nullable=False, unique=True),
        sa.Column("idempotency_key", sa.String(255), unique=True),
        sa.Column("state", sa.String(16), nullable=False, index=True),
        sa.Column("status", sa.Text, nullable=False),
    )
    op.create_table(
        "specs",
        sa.Column("job", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("spec", sa.Text, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("job", sa.Integer, primary_key=True),
        sa.Column("sequence", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("phase", sa.String(8), nullable=False),
        sa.Column("run", sa.String(32), nullable=False),
        sa.Column("configuration", sa.Integer, nullable=False),
        sa.Column("parameters", sa.Text),
        sa.Column("instance", sa.Integer, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("cap", sa.Double),
        sa.Column("status", sa.String(8), nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("quality", sa.Double),
        sa.Column("cpu_seconds", sa.Double, nullable=False),
        sa.Column("wall_seconds", sa.Double, nullable=False),
        sa.Column("memory_bytes", sa.BigInteger, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("cpu_model", sa.Text, nullable=False),
        sa.Column("failure", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "events",
        sa.Column("job", sa.Integer, primary_key=True),
        sa.Column("sequence", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "blob_uses",
        sa.Column("owner", sa.String(100), primary_key=True),
        sa.Column("sha256", sa.String(64), primary_key=True, index=True),
    )
