"""Column types that mean the same on both databases."""

import sqlalchemy

Integer = sqlalchemy.Integer().with_variant(sqlalchemy.BigInteger(), "postgresql")
# Compared by its bytes, whatever the server's locale.
Text = sqlalchemy.Text().with_variant(sqlalchemy.Text(collation="C"), "postgresql")
